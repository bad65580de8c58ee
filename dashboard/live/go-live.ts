// A browser allows six connections to an origin, so all tabs share one stream. The tab that was shown last holds
// it, which gives that tab a fresh snapshot, and passes each message on to the others.
import { notifyOfNew, resetNotifications } from './notifications.ts';
import { fallBehind, needingAttention, receive } from './store.ts';
import { followStream, type StreamMessage } from './stream.ts';
import { titleCount } from './title.ts';

const SHARED_NAME = 'turnscope.live';

type Relayed = { message: StreamMessage; count: typeof titleCount.value };

/** Returns the function that stops it. */
export function goLive(): () => void {
  const channel = new BroadcastChannel(SHARED_NAME);
  let claim = new AbortController();
  let leadingClaim: AbortSignal | undefined;

  function lead(stop: AbortSignal): Promise<void> {
    leadingClaim = stop;
    resetNotifications();
    return followStream((message) => {
      receive(message);
      if (message.event === 'lost') {
        titleCount.value = 'offline';
      } else {
        const entries = needingAttention();
        titleCount.value = entries.length;
        notifyOfNew(entries);
      }
      channel.postMessage({ message, count: titleCount.value } satisfies Relayed);
    }, stop);
  }

  function claimStream(steal: boolean): void {
    claim.abort();
    claim = new AbortController();
    const { signal } = claim;
    // Plain HTTP to another host has no locks. There, each visible tab reads for itself.
    if (!isSecureContext) {
      if (steal) lead(signal);
      return;
    }
    navigator.locks
      .request(SHARED_NAME, steal ? { steal } : { signal }, () => lead(signal))
      .catch(() => signal.aborted || claimStream(false));
  }

  channel.onmessage = ({ data }: MessageEvent<Relayed>): void => {
    if (!isSecureContext && document.hidden) claim.abort();
    if (leadingClaim?.aborted === false) return;
    titleCount.value = data.count;
    if (document.hidden) fallBehind('connecting');
    else receive(data.message);
  };

  const claimWhenShown = (): unknown => document.hidden || claimStream(true);
  document.addEventListener('visibilitychange', claimWhenShown);
  claimStream(!document.hidden);

  return () => {
    document.removeEventListener('visibilitychange', claimWhenShown);
    claim.abort();
    channel.close();
    fallBehind('connecting');
    titleCount.value = 0;
  };
}

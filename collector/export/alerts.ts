// Posts to a webhook once when something has needed a person for long enough, and once when that is over.
import { unescape as percentDecoded } from 'node:querystring';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Board } from '../../shared/api.ts';
import { diagnosed, needsAttention } from '../../shared/attention.ts';
import { type Alert, alertKey, openPostedAlerts } from '../store/alerts.ts';
import type { Database } from '../store/database.ts';
import { type AlertMessage, clearedMessage, firingMessage, type Wording } from './alert-message.ts';
import { backoffMs, describeFailure, retryAfterMs } from './retry.ts';

const CHECK_EVERY_MS = 500;
const POST_TIMEOUT_MS = 10_000;

type Post = { alert: Alert; message: AlertMessage };
type Failure = { reason: string; retryAfterMs: number };

export function startAlerts(
  options: Wording & {
    url: string;
    afterMs: number;
    /** What was stored before a restart may be over by now. Until then, its tap may have yet to say so. */
    quietUntilMs: number;
    database: Database;
    board: () => Board;
    log: (line: string) => void;
  },
): { stop(): void } {
  const webhook = new URL(options.url);
  const posted = openPostedAlerts(options.database);
  const stopping = new AbortController();
  /** The alerts that have failed since the last quiet moment, the latest last. */
  let failedKeys: string[] = [];
  let failuresInARow = 0;

  // Worked out afresh before each post, so a retry never tells of something that is already over.
  function duePosts(): Post[] {
    const board = options.board();
    const open = diagnosed(board).filter(({ diagnosis }) => diagnosis.level !== 'notice');
    const openKeys = new Set(open.map(alertKey));
    const postedAlerts = posted.all();
    const postedKeys = new Set(postedAlerts.map(alertKey));
    const firing = open
      .filter((entry) => !postedKeys.has(alertKey(entry)) && needsAttention(entry, board.nowMs))
      .filter(({ diagnosis }) => board.nowMs >= Math.max(diagnosis.sinceMs + options.afterMs, options.quietUntilMs))
      .map(({ subject, id, of: { host, label }, diagnosis }) => {
        const { code, level, sinceMs } = diagnosis;
        const alert = { subject, id, host, label, code, level, sinceMs };
        return { alert, message: firingMessage(alert, diagnosis, board.nowMs, options) };
      });
    const cleared = postedAlerts
      .filter((alert) => !openKeys.has(alertKey(alert)))
      .map((alert) => ({ alert, message: clearedMessage(alert, options) }));
    return [...firing, ...cleared];
  }

  /** Gives how long to rest before the next post. */
  async function postNext(): Promise<number> {
    // One that the webhook refuses goes to the back, so that it holds up no other.
    const placeOf = ({ alert }: Post): number => failedKeys.indexOf(alertKey(alert));
    const [post] = duePosts().sort((a, b) => placeOf(a) - placeOf(b));
    if (!post) {
      failedKeys = [];
      return CHECK_EVERY_MS;
    }
    const { alert, message } = post;
    const [note, undo] =
      message.turnscope.status === 'firing' ? [posted.add, posted.remove] : [posted.remove, posted.add];
    // Noted first: if we are stopped before the answer, the post has most likely arrived.
    note(alert);
    const failure = await send(webhook, message, stopping.signal);
    if (failure && !stopping.signal.aborted) {
      undo(alert);
      failedKeys = [...failedKeys.filter((key) => key !== alertKey(alert)), alertKey(alert)];
      return restAfter(failure);
    }
    failuresInARow = 0;
    return 0;
  }

  function restAfter(failure: Failure): number {
    // The path of a webhook is its secret.
    if (failuresInARow === 0) options.log(`Cannot post an alert to ${webhook.host} (${failure.reason}). Will retry.`);
    failuresInARow += 1;
    return Math.max(failure.retryAfterMs, backoffMs(failuresInARow));
  }

  async function run(): Promise<void> {
    let restMs = CHECK_EVERY_MS;
    while (await sleep(restMs, true, { signal: stopping.signal, ref: false }).catch(() => false)) {
      restMs = await postNext().catch((error) => restAfter({ reason: describeFailure(error), retryAfterMs: 0 }));
    }
  }

  void run();
  return { stop: () => stopping.abort() };
}

async function send(webhook: URL, message: AlertMessage, stopped: AbortSignal): Promise<Failure | null> {
  const headers = new Headers({ 'content-type': 'application/json' });
  // `fetch` refuses credentials in a URL.
  if (webhook.username || webhook.password) {
    const credentials = Buffer.from(percentDecoded(`${webhook.username}:${webhook.password}`));
    headers.set('authorization', `Basic ${credentials.toString('base64')}`);
  }
  // Node 20 can collect an `AbortSignal.timeout` that only `AbortSignal.any` holds, and then it never fires.
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(new Error('no answer')), POST_TIMEOUT_MS);
  try {
    const response = await fetch(webhook.origin + webhook.pathname + webhook.search, {
      method: 'POST',
      headers,
      body: JSON.stringify(message),
      // Following one would turn the post into a GET, and its success would hide the lost alert.
      redirect: 'manual',
      signal: AbortSignal.any([stopped, timeout.signal]),
    });
    await response.body?.cancel();
    if (response.ok) return null;
    return {
      reason: `HTTP ${response.status}`,
      retryAfterMs: retryAfterMs(response.headers.get('retry-after'), Date.now()),
    };
  } catch (error) {
    return { reason: describeFailure(error), retryAfterMs: 0 };
  } finally {
    clearTimeout(timer);
  }
}

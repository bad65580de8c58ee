import { signal } from '@preact/signals';
import type { Attention } from '../../shared/attention.ts';
import { pathOf } from '../api/paths.ts';
import { DIAGNOSIS_NAMES } from '../ui/words.ts';

const STORAGE_KEY = 'turnscope.notifications';

export const canNotify = isSecureContext && 'Notification' in window;
const isTurnedOn = (): boolean =>
  canNotify && Notification.permission === 'granted' && localStorage.getItem(STORAGE_KEY) === 'on';

export const notificationsAreOn = signal(isTurnedOn());
addEventListener('storage', () => {
  notificationsAreOn.value = isTurnedOn();
});

export async function toggleNotifications(): Promise<void> {
  const turnsOn = !notificationsAreOn.value;
  if (turnsOn && (await Notification.requestPermission()) !== 'granted') {
    throw new Error("Notifications are blocked. Allow them in this site's browser settings.");
  }
  localStorage.setItem(STORAGE_KEY, turnsOn ? 'on' : 'off');
  notificationsAreOn.value = turnsOn;
}

const MOST_AT_ONCE = 3;
let knownTags: Set<string> | null = null;

/** What is on the next board is not news: the tab that held the stream before has told of it. */
export function resetNotifications(): void {
  knownTags = null;
}

const tagOf = ({ id, diagnosis }: Attention): string => `${id} ${diagnosis.code} ${diagnosis.sinceMs}`;

export function notifyOfNew(entries: Attention[]): void {
  const fresh = entries.filter((entry) => knownTags?.has(tagOf(entry)) === false);
  knownTags = new Set(entries.map(tagOf));
  if (!notificationsAreOn.peek()) return;
  for (const entry of fresh.slice(0, MOST_AT_ONCE)) {
    const { diagnosis, of } = entry;
    // No session text: the system keeps notifications, and shows them on a locked screen.
    const notification = new Notification(DIAGNOSIS_NAMES[diagnosis.code], {
      body: `${[of.label, of.client, of.host].filter(Boolean).join(' · ')}\n${diagnosis.cause}`,
      tag: tagOf(entry),
      icon: '/icon.svg',
    });
    notification.onclick = (): void => {
      window.focus();
      history.pushState(null, '', pathOf(entry.subject, entry.id));
      dispatchEvent(new PopStateEvent('popstate'));
    };
  }
}

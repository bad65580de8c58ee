// The body of a webhook post. Slack and its imitators show `text`; `turnscope` is for scripts.
import { formatDuration } from '../../shared/format.ts';
import type { Diagnosis } from '../../shared/model.ts';
import type { Alert } from '../store/alerts.ts';

export type AlertMessage = {
  text: string;
  mrkdwn: false;
  turnscope: Omit<Alert, 'host' | 'label'> & { status: 'firing' | 'cleared'; url: string };
};
export type Wording = { dashboardUrl: string; includeContent: boolean };

export function firingMessage(alert: Alert, diagnosis: Diagnosis, nowMs: number, wording: Wording): AlertMessage {
  const state = alert.level === 'stuck' ? 'has been stuck' : 'has needed you';
  const headline = `A Codex ${whereabouts(alert)} ${state} for ${formatDuration(nowMs - alert.sinceMs)} (${alert.code}).`;
  const reason = wording.includeContent ? diagnosis.message : `${diagnosis.cause} ${diagnosis.advice}`;
  return message(alert, 'firing', [headline, reason], wording);
}

export function clearedMessage(alert: Alert, wording: Wording): AlertMessage {
  const state = alert.level === 'stuck' ? 'is no longer stuck' : 'no longer needs you';
  return message(alert, 'cleared', [`Cleared: the Codex ${whereabouts(alert)} ${state} (${alert.code}).`], wording);
}

const whereabouts = ({ subject, host, label }: Alert): string => `${subject} on ${host}${label ? ` (${label})` : ''}`;

function message(alert: Alert, status: 'firing' | 'cleared', lines: string[], { dashboardUrl }: Wording): AlertMessage {
  const { subject, id, code, level, sinceMs } = alert;
  const { origin, pathname } = new URL(dashboardUrl);
  const url = `${origin}${pathname.replace(/\/$/, '')}/${subject}s/${encodeURIComponent(id)}`;
  return {
    text: [...lines.map(asPlainText), url].join('\n'),
    mrkdwn: false,
    turnscope: { status, subject, id, code, level, sinceMs, url },
  };
}

/** https://docs.slack.dev/messaging/formatting-message-text#escaping. Other chats also act on a bare `@channel`. */
const asPlainText = (text: string): string =>
  text
    .replace(/\p{Cc}+/gu, ' ')
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;')
    .replace(/@(?=(channel|here|all|everyone)\b)/gi, '@\u200b');

// The alerts that have been posted and not yet cleared, so that a restart repeats none.
import type { Attention } from '../../shared/attention.ts';
import type { DiagnosisCode, DiagnosisLevel, Origin } from '../../shared/model.ts';
import type { Database } from './database.ts';

/** Enough to word the all-clear once the subject has left the board. Free of content. */
export type Alert = Pick<Attention, 'subject' | 'id'> &
  Pick<Origin, 'host' | 'label'> & { code: DiagnosisCode; level: DiagnosisLevel; sinceMs: number };

export const alertKey = ({ subject, id }: Pick<Alert, 'subject' | 'id'>): string => `${subject}:${id}`;

type PostedAlerts = { all(): Alert[]; add(alert: Alert): void; remove(alert: Alert): void };

export function openPostedAlerts(database: Database): PostedAlerts {
  const select = database.prepare('SELECT state FROM alerts');
  const insert = database.prepare('INSERT OR REPLACE INTO alerts (key, state) VALUES (?, ?)');
  const remove = database.prepare('DELETE FROM alerts WHERE key = ?');
  return {
    all: () => (select.all() as { state: string }[]).map(({ state }) => JSON.parse(state)),
    add: (alert) => void insert.run(alertKey(alert), JSON.stringify(alert)),
    remove: (alert) => void remove.run(alertKey(alert)),
  };
}

// Who needs a person: one answer for the page, the terminal, the alerts and the gauges.
import type { Board } from './api.ts';
import type { Diagnosis, DiagnosisLevel, Session, Thread, Turn } from './model.ts';

export type Attention = { id: string; diagnosis: Diagnosis } & (
  | { subject: 'turn'; of: Turn }
  | { subject: 'thread'; of: Thread }
  | { subject: 'session'; of: Session }
);

const LEVEL_ORDER: Record<DiagnosisLevel, number> = { 'needs-you': 0, stuck: 1, notice: 2 };

export const isMuted = ({ mutedUntilMs = 0 }: Diagnosis, nowMs: number): boolean => mutedUntilMs > nowMs;

/**
 * Every diagnosis on the board, muted or not: needs-you, then stuck, then notices, each oldest first.
 * A parent that only waits on its sub-agent is left out, or one approval would count twice.
 */
export function diagnosed({ sessions, threads, turns }: Pick<Board, 'sessions' | 'threads' | 'turns'>): Attention[] {
  const entries: Attention[] = [];
  for (const of of turns) {
    if (of.diagnosis && !of.diagnosis.causeTurnId) {
      entries.push({ subject: 'turn', id: of.id, diagnosis: of.diagnosis, of });
    }
  }
  for (const of of threads) {
    if (of.diagnosis) entries.push({ subject: 'thread', id: of.id, diagnosis: of.diagnosis, of });
  }
  for (const of of sessions) {
    if (of.diagnosis) entries.push({ subject: 'session', id: of.id, diagnosis: of.diagnosis, of });
  }
  return entries.sort(
    (a, b) =>
      LEVEL_ORDER[a.diagnosis.level] - LEVEL_ORDER[b.diagnosis.level] || a.diagnosis.sinceMs - b.diagnosis.sinceMs,
  );
}

export const needsAttention = ({ diagnosis }: Attention, nowMs: number): boolean =>
  diagnosis.level !== 'notice' && !isMuted(diagnosis, nowMs);

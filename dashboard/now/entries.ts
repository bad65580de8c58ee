import { type Attention, isMuted } from '../../shared/attention.ts';
import type { DiagnosisLevel, Turn } from '../../shared/model.ts';
import type { IndexedBoard } from '../live/board.ts';
import { statusTone } from '../ui/tones.ts';

type Shelf = DiagnosisLevel | 'muted';

export function shelved(diagnoses: Attention[], nowMs: number): Record<Shelf, Attention[]> {
  const shelves: Record<Shelf, Attention[]> = { 'needs-you': [], stuck: [], notice: [], muted: [] };
  for (const entry of diagnoses) shelves[isMuted(entry.diagnosis, nowMs) ? 'muted' : entry.diagnosis.level].push(entry);
  return shelves;
}

const hasFailed = (turn: Turn): number => Number(statusTone(turn.status) === 'error');

/** Failures first, then the latest. One that still has a diagnosis is listed under that. */
export const unseenTurns = ({ turns }: IndexedBoard): Turn[] =>
  [...turns.values()]
    .filter((turn) => turn.status !== 'running' && !turn.isSeen && !turn.diagnosis)
    .sort((a, b) => hasFailed(b) - hasFailed(a) || (b.endedAtMs ?? 0) - (a.endedAtMs ?? 0));

/** The topmost turn that waits because of this sub-agent's turn, if any does. */
export function heldUpBy(turn: Turn, turns: IndexedBoard['turns']): Turn | undefined {
  const parent = turns.get(turn.parentTurnId ?? '');
  const causeId = turn.diagnosis?.causeTurnId ?? turn.id;
  return parent?.diagnosis?.causeTurnId === causeId ? (heldUpBy(parent, turns) ?? parent) : undefined;
}

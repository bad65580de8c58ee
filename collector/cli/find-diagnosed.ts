import type { Board } from '../../shared/api.ts';
import { type Attention, diagnosed } from '../../shared/attention.ts';
import { pickById } from './typed-id.ts';

/** The diagnosed turn, thread or session whose id starts with `typed`, else the first one in that trace. */
export function findDiagnosed(board: Board, typed: string): Attention | undefined {
  const entries = diagnosed(board);
  return (
    pickById(entries, typed, ({ id }) => id) ??
    entries.find((entry) => entry.subject === 'turn' && entry.of.traceId === typed.toLowerCase())
  );
}

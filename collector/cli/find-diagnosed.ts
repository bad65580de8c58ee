import type { Board } from '../../shared/api.ts';
import { type Attention, diagnosed } from '../../shared/attention.ts';
import { UserError } from '../../shared/user-error.ts';

/** The diagnosed turn, thread or session whose id starts with `typed`, or whose trace id it is. */
export function findDiagnosed(board: Board, typed: string): Attention | undefined {
  const start = typed.trim().toLowerCase();
  if (!start) throw new UserError('The id is empty. Give one that `turnscope status` shows.');
  const matches = diagnosed(board).filter(
    (entry) => entry.id.toLowerCase().startsWith(start) || (entry.subject === 'turn' && entry.of.traceId === start),
  );
  if (matches.length <= 1) return matches[0];
  const exact = matches.find(({ id }) => id === typed);
  if (exact) return exact;
  const ids = matches.slice(0, 5).map(({ id }) => `\n  ${id}`);
  throw new UserError(`"${typed}" matches ${matches.length} ids. Give more of one:${ids.join('')}`);
}

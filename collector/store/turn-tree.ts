import { LIMITS } from '../../shared/limits.ts';
import type { TurnRecord } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { sql } from './statements.ts';

/** Above every character, so that `text` to `text + this` is all that starts with `text`. */
export const PREFIX_END = '\u{10ffff}';

/** The turns that a person may mean by an id, a trace id or the start of either. Two are enough to be ambiguous. */
export function resolveTurnIds(database: Database, typed: string): string[] {
  const idsWhere = (condition: string, text: string): string[] =>
    sql(database, `SELECT id FROM turns WHERE ${condition} LIMIT 2`)
      .all(text)
      .map(({ id }) => id);
  const lowerCase = typed.trim().toLowerCase();
  const attempts: [condition: string, text: string][] = [
    ['id = ?', typed],
    // A caller's trace can hold many turns; its latest is the likeliest.
    [
      'position = (SELECT position FROM turns WHERE trace_id = ? ORDER BY parent_turn_id IS NOT NULL, position DESC)',
      lowerCase,
    ],
    [`id BETWEEN ?1 AND ?1 || '${PREFIX_END}'`, lowerCase],
    [`trace_id BETWEEN ?1 AND ?1 || '${PREFIX_END}' AND +parent_turn_id IS NULL`, lowerCase],
  ];
  for (const [condition, text] of attempts) {
    const ids = idsWhere(condition, text);
    if (ids.length > 0) return ids;
  }
  return [];
}

/** The turn, then its sub-agents' turns, each after its parent. */
export function readTurnTree<State extends TurnRecord>(
  database: Database,
  id: string,
): { position: number; turn: State }[] {
  const rows = sql(
    database,
    `WITH RECURSIVE tree (id, position) AS (
       SELECT id, position FROM turns WHERE id = ?
       UNION SELECT turns.id, turns.position FROM turns JOIN tree ON parent_turn_id = tree.id
       LIMIT ?
     )
     SELECT position, state FROM tree CROSS JOIN turn_states USING (position)`,
  ).all(id, LIMITS.turnsPerTree);
  return rows.map(({ position, state }) => ({ position, turn: JSON.parse(state) }));
}

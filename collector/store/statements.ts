import type { StatementSyncInstance } from '@photostructure/sqlite';
import type { Database } from './database.ts';

const prepared = new WeakMap<Database, Map<string, StatementSyncInstance>>();

/** Prepares each text once per database. Texts must come from a fixed set, or the cache would grow. */
export function sql(database: Database, text: string): StatementSyncInstance {
  let statements = prepared.get(database);
  if (!statements) {
    statements = new Map();
    prepared.set(database, statements);
  }
  let statement = statements.get(text);
  if (!statement) {
    statement = database.prepare(text);
    statements.set(text, statement);
  }
  return statement;
}

type StateRow = { state: string };

export const stateOf = <State>(row: StateRow | undefined): State | undefined => row && JSON.parse(row.state);
export const statesOf = <State>(rows: StateRow[]): State[] => rows.map(({ state }) => JSON.parse(state));

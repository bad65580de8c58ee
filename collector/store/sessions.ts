import type { RpcPage } from '../../shared/api.ts';
import type { Rpc, Signal } from '../../shared/model.ts';
import type { SessionRecord } from '../../shared/records.ts';
import type { Database } from './database.ts';
import { sql, stateOf, statesOf } from './statements.ts';

const RPCS_PER_PAGE = 100;

export function writeSession(database: Database, session: SessionRecord): void {
  const { id, endedAtMs, signals } = session.view;
  const lastSignalAtMs = signals.length > 0 ? Math.max(...signals.map(({ lastAtMs }) => lastAtMs)) : null;
  sql(
    database,
    `INSERT INTO sessions VALUES (?1, ?2, ?3, ?4, ?5)
     ON CONFLICT DO UPDATE SET is_live = ?2, ended_at_ms = ?3, last_signal_at_ms = ?4, state = ?5`,
  ).run(id, Number(session.isLive), endedAtMs, lastSignalAtMs, JSON.stringify(session));
}

export const readSession = <State extends SessionRecord>(database: Database, id: string): State | undefined =>
  stateOf(sql(database, 'SELECT state FROM sessions WHERE id = ?').get(id));

export const readLiveSessions = <State extends SessionRecord>(database: Database): State[] =>
  statesOf(sql(database, 'SELECT state FROM sessions WHERE is_live').all());

export function readSignals(database: Database, limit: number): Signal[] {
  const rows = sql(
    database,
    `SELECT state -> '$.view.signals' AS state FROM sessions
     WHERE last_signal_at_ms IS NOT NULL ORDER BY last_signal_at_ms DESC LIMIT ?`,
  ).all(limit);
  return statesOf<Signal[]>(rows)
    .flat()
    .sort((a, b) => b.lastAtMs - a.lastAtMs)
    .slice(0, limit);
}

export function writeRpc(database: Database, sessionId: string, rpc: Rpc): void {
  sql(database, 'INSERT INTO rpcs VALUES (NULL, ?, ?, ?, ?)').run(
    sessionId,
    rpc.threadId ?? null,
    Math.floor(rpc.endMs ?? rpc.startMs),
    JSON.stringify(rpc),
  );
}

export function readRpcs(database: Database, sessionId: string, beforeId = Number.MAX_SAFE_INTEGER): RpcPage {
  const rows = sql(
    database,
    'SELECT id, rpc AS state FROM rpcs WHERE session_id = ? AND id < ? ORDER BY id DESC LIMIT ?',
  ).all(sessionId, beforeId, RPCS_PER_PAGE + 1);
  const page = rows.slice(0, RPCS_PER_PAGE);
  return { requests: statesOf(page), next: rows.length > page.length ? String(page.at(-1).id) : null };
}

import { stringify } from 'csv-stringify/sync';
import type { Turn } from '../../shared/model.ts';

type Cell = string | number | null | undefined;

const COLUMNS: Record<string, (turn: Turn) => Cell> = {
  id: (turn) => turn.id,
  thread_id: (turn) => turn.threadId,
  parent_turn_id: (turn) => turn.parentTurnId,
  trace_id: (turn) => turn.traceId,
  started_at: (turn) => new Date(turn.startedAtMs).toISOString(),
  status: (turn) => turn.status,
  diagnosis: (turn) => turn.diagnosis?.code,
  duration_ms: (turn) => turn.durationMs,
  waiting_ms: (turn) => turn.time.waitingMs,
  tool_ms: (turn) => turn.time.toolMs,
  model_ms: (turn) => turn.time.modelMs,
  other_ms: (turn) => turn.time.otherMs,
  first_output_ms: (turn) => turn.timeToFirstOutputMs,
  input_tokens: (turn) => turn.tokens?.input,
  cached_input_tokens: (turn) => turn.tokens?.cachedInput,
  output_tokens: (turn) => turn.tokens?.output,
  reasoning_tokens: (turn) => turn.tokens?.reasoning,
  estimated_cost_usd: (turn) => turn.costUsd?.toFixed(6),
  model: (turn) => turn.model,
  project: (turn) => turn.project,
  branch: (turn) => turn.branch,
  client: (turn) => turn.client,
  host: (turn) => turn.host,
  label: (turn) => turn.label,
  thread_name: (turn) => turn.threadName,
  prompt: (turn) => turn.prompt,
  error: (turn) => turn.error?.message ?? turn.error?.kind,
};

/** The first page carries the header, and the byte-order mark by which Excel knows UTF-8. */
export function turnsAsCsv(turns: Turn[], isFirstPage: boolean): string {
  const readers = Object.values(COLUMNS);
  return stringify(
    turns.map((turn) => readers.map((read) => read(turn))),
    {
      columns: Object.keys(COLUMNS),
      header: isFirstPage,
      bom: isFirstPage,
      record_delimiter: 'windows',
      quoted_string: true,
      escape_formulas: true,
    },
  );
}

// What the lifecycle would hand to the export, and an export to hand it to.
import { onTestFinished } from 'vitest';
import { startTelemetry } from '../../collector/export/telemetry.ts';
import { openDatabase } from '../../collector/store/database.ts';
import type { FinishedSpans } from '../../shared/finished.ts';
import type { Diagnosis, Span, Turn } from '../../shared/model.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';

export const T0 = 1_800_000_000_000;
export const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
export const TURN_SPAN_ID = 'f'.repeat(16);
const ORIGIN = { client: 'editor', host: 'devbox', label: 'job-7', isSample: false };
export const CONTEXT = {
  ...ORIGIN,
  sessionId: 'session-1',
  threadId: 'thread-1',
  turnId: 'turn-1',
  model: 'gpt-5.5',
  provider: 'openai',
};

let spanCount = 0;

export const span = (fields: Partial<Span> = {}): Span => ({
  id: (++spanCount).toString(16).padStart(16, '0'),
  kind: 'tool',
  name: 'exec_command',
  startMs: T0,
  endMs: T0 + 1000,
  ...fields,
});

export const manySpans = (count: number) => Array.from({ length: count }, () => span());

export const group = (spans: Span[], fields: Partial<FinishedSpans> = {}): FinishedSpans => ({
  trace: { traceId: TRACE_ID, flags: 1 },
  context: CONTEXT,
  turnSpanId: TURN_SPAN_ID,
  spans,
  ...fields,
});

/** Only the fields that the export reads. */
export const turn = (fields: Partial<Turn> = {}) =>
  ({
    ...ORIGIN,
    id: 'turn-1',
    sessionId: 'session-1',
    kind: 'prompt',
    status: 'completed',
    durationMs: 10_000,
    time: { waitingMs: 4000, toolMs: 3000, modelMs: 2000, otherMs: 1000 },
    timeToFirstOutputMs: 500,
    tokens: { input: 1000, cachedInput: 200, output: 50, reasoning: 10 },
    cacheWriteTokens: 30,
    costUsd: null,
    notes: [],
    ...fields,
  }) as Turn;

export const endedTurn = (fields: Partial<Turn> = {}, spanFields: Partial<Span> = {}, markers = []) =>
  group([span({ id: TURN_SPAN_ID, kind: 'turn', name: 'turn', endMs: T0 + 10_000, ...spanFields })], {
    ended: { turn: turn(fields), markers },
  });

export const diagnosis = (fields: Partial<Diagnosis> = {}): Diagnosis => ({
  code: 'awaiting-approval',
  level: 'needs-you',
  sinceMs: T0,
  message: 'Codex asks to run "rm CANARY". Answer it.',
  cause: 'Codex asks to run a command.',
  quote: 'rm CANARY',
  advice: 'Answer it.',
  ...fields,
});

/** Held until the test ends: a prepared statement does not keep its database from being collected. */
export function memoryDatabase() {
  const database = openDatabase(':memory:');
  onTestFinished(() => database.close());
  return database;
}

export async function startBackend(port?: number) {
  const backend = await startOtlpBackend(port);
  onTestFinished(() => backend.close());
  return backend;
}

/** Traces only, unless `settings` says otherwise. */
export async function startExport(settings = {}, database = memoryDatabase()) {
  const backend = await startBackend();
  const board = { nowMs: T0, sessions: [], threads: [], turns: [] };
  const logged: string[] = [];
  const telemetry = await startTelemetry({
    settings: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url, OTEL_METRICS_EXPORTER: 'none', ...settings },
    database,
    instanceId: 'instance-1',
    version: '1.2.3',
    board: () => board,
    log: (line) => logged.push(line),
  });
  onTestFinished(() => telemetry.stop());
  function finish(...spans: FinishedSpans[]) {
    telemetry.enqueue(spans);
    telemetry.record({ spans, modelCalls: [], signalHits: [] });
  }
  async function exported(...spans: FinishedSpans[]) {
    finish(...spans);
    await telemetry.flush();
    return backend.spans;
  }
  return { telemetry, backend, database, board, logged, finish, exported };
}

/** The sum of the Prometheus series of this name whose labels hold all of `labels`; undefined when there is none. */
export function sampleSum(text: string, name: string, ...labels: string[]) {
  const lines = text
    .split('\n')
    .filter((line) => line.split(/[{ ]/)[0] === name && labels.every((label) => line.includes(label)));
  return lines.length > 0 ? lines.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0) : undefined;
}

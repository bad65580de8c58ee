import { expect, test } from 'vitest';
import {
  CONTEXT,
  diagnosis,
  endedTurn,
  group,
  manySpans,
  sampleSum,
  span,
  startExport,
  T0,
  TRACE_ID,
  turn,
} from '../../test/export/fixtures.ts';
import { until } from '../../test/support/until.ts';

const SCRAPE_ONLY = { OTEL_TRACES_EXPORTER: 'none' };
const HOUR_MS = 3_600_000;

async function scraped(finished, board = {}) {
  const started = await startExport(SCRAPE_ONLY);
  Object.assign(started.board, board);
  started.telemetry.record({ spans: [], modelCalls: [], signalHits: [], ...finished });
  const text = await started.telemetry.scrape();
  return (name, ...labels) => sampleSum(text, name, ...labels);
}

test('durations are in seconds, reach hours, and leave out spans whose end was never seen', async () => {
  const sum = await scraped({
    spans: [
      endedTurn({ durationMs: 3 * HOUR_MS }),
      group([
        span({ endMs: T0 + 5500, waitedMs: 4000 }),
        span({ outcome: 'declined' }),
        span({ outcome: 'unfinished' }),
        span({ kind: 'wait', name: 'approval', endMs: T0 + 4000 }),
        span({ kind: 'model', endMs: T0 + 2000 }),
        span({ kind: 'rpc', name: 'turn/start', endMs: T0 + 20, outcome: 'failed', errorType: '-32001' }),
      ]),
    ],
  });
  expect(sum('gen_ai_client_invoke_agent_duration_seconds_bucket', 'le="7200"')).toBe(0);
  expect(sum('gen_ai_client_invoke_agent_duration_seconds_bucket', 'le="14400"')).toBe(1);
  expect(sum('turnscope_turn_time_to_first_output_seconds_sum')).toBe(0.5);
  expect(sum('turnscope_turn_time_seconds_total', '"tool"')).toBe(3);
  expect(sum('gen_ai_execute_tool_duration_seconds_sum', 'gen_ai_tool_name="exec_command"')).toBe(1.5);
  expect(sum('turnscope_wait_duration_seconds_sum', '"approval"')).toBe(4);
  expect(sum('gen_ai_client_inference_duration_seconds_sum', '"inferred"')).toBe(2);
  expect(sum('rpc_client_call_duration_seconds_sum', 'error_type="-32001"')).toBe(0.02);
});

test('a turn that is lost and then continues is counted once and timed once', async () => {
  const links = [{ traceId: TRACE_ID, spanId: '1'.repeat(16), relation: 'continues' }];
  const lost = endedTurn({ status: 'lost', durationMs: 4000 }, { outcome: 'unfinished' });
  const sum = await scraped({ spans: [lost, { ...endedTurn(), links }] });
  expect(sum('turnscope_turns_ended_total')).toBe(1);
  expect(sum('gen_ai_client_invoke_agent_duration_seconds_sum')).toBe(10);
  expect(sum('turnscope_turn_time_seconds_total')).toBe(10);
  expect(sum('turnscope_turn_time_to_first_output_seconds_count')).toBe(1);
});

test('tokens come from model calls alone, and signals from new hits alone', async () => {
  const call = {
    context: CONTEXT,
    tokens: { input: 700, cachedInput: 100, output: 9, reasoning: 0 },
    cacheWriteTokens: 5,
  };
  const hit = { kind: 'unanswered-request', evidence: 'inferred' };
  const sum = await scraped({
    spans: [endedTurn()],
    modelCalls: [call, call],
    signalHits: [
      { ...hit, count: 3 },
      { ...hit, count: -1 },
      { kind: 'tap-dropped', evidence: 'reported', count: 40 },
    ],
  });
  const usage = (suffix) => sum(`gen_ai_client_inference_usage_${suffix}_tokens_total`, 'modality="unknown"');
  expect(['input', 'cache_read_input', 'cache_write_input', 'output', 'reasoning_output'].map(usage)).toEqual([
    1400,
    200,
    10,
    18,
    undefined,
  ]);
  expect(sum('gen_ai_client_inference_operation_input_tokens_count')).toBe(2);
  expect(sum('turnscope_signals_total', '"unanswered-request"', '"inferred"')).toBe(3);
  expect(sum('turnscope_signals_total', '"overloaded"')).toBe(0);
  expect(sum('turnscope_tap_drops_total')).toBe(40);
});

test('names from outside are capped, and no path, id or sentence becomes a label', async () => {
  const odd = ['/home/me/tool', 'C:/tools/x', 'run the tests', 'job-0199f0aa-1b2c-7d3e-8f40-123456789abc'];
  const names = [...odd, ...Array.from({ length: 500 }, (_, index) => `tool${index}`)];
  const sum = await scraped({ spans: [group(names.map((name) => span({ name })))] });
  const count = (...labels) => sum('gen_ai_execute_tool_duration_seconds_count', ...labels);
  expect(count()).toBe(504);
  expect(count('name="tool')).toBe(100);
  expect(count('name="_OTHER"')).toBe(404);
});

test('nothing is lost or doubled while the SDK loads', async () => {
  const { finish, telemetry } = await startExport(SCRAPE_ONLY);
  finish(group(manySpans(25_000)));
  await telemetry.scrape();
  finish(group(manySpans(7)));
  expect(sampleSum(await telemetry.scrape(), 'gen_ai_execute_tool_duration_seconds_count')).toBe(25_007);
});

test('gauges follow the board, skip what is muted, and return to zero', async () => {
  const { telemetry, board } = await startExport(SCRAPE_ONLY);
  const running = (part, fields) =>
    turn({ status: 'running', activity: { part }, diagnosis: fields && diagnosis(fields) });
  const session = (id, fields) => ({ id, endedAtMs: null, noContactSinceMs: null, ...fields });
  Object.assign(board, {
    nowMs: T0 + 90_000,
    sessions: [
      session('session-1'),
      session('quiet'),
      session('far', { noContactSinceMs: T0 }),
      session('gone', { endedAtMs: T0, diagnosis: diagnosis({ code: 'server-failed', level: 'stuck' }) }),
    ],
    turns: [
      running('waiting', { sinceMs: T0 + 60_000 }),
      running('waiting', {}),
      running('waiting', { code: 'waiting-on-subagent', causeTurnId: 'child' }),
      running('waiting', { sinceMs: T0 - HOUR_MS, mutedUntilMs: T0 + HOUR_MS }),
      running('tool', { code: 'tool-silent', level: 'notice' }),
      running('model', { code: 'model-silent', level: 'stuck' }),
      turn(),
    ],
  });
  const text = await telemetry.scrape();
  expect(['active', 'idle', 'no-contact'].map((state) => sampleSum(text, 'turnscope_sessions', state))).toEqual([
    1, 1, 1,
  ]);
  expect(sampleSum(text, 'turnscope_turns')).toBe(6);
  expect(sampleSum(text, 'turnscope_turns', 'waiting')).toBe(4);
  expect(sampleSum(text, 'turnscope_waits')).toBe(2);
  expect(sampleSum(text, 'turnscope_wait_oldest_age_seconds')).toBe(90);
  expect(sampleSum(text, 'turnscope_turns_stuck')).toBe(1);
  expect(sampleSum(text, 'turnscope_turns_stuck', 'model-silent')).toBe(1);
  expect(sampleSum(text, 'turnscope_sessions_stuck', 'server-failed')).toBe(1);

  Object.assign(board, { sessions: [], turns: [] });
  const later = await telemetry.scrape();
  for (const name of ['sessions', 'turns', 'waits', 'wait_oldest_age_seconds', 'turns_stuck', 'sessions_stuck']) {
    expect(sampleSum(later, `turnscope_${name}`), name).toBe(0);
  }
});

test('a backend that takes no metrics gets one line in the log, and is no export error', async () => {
  const { exported, backend, telemetry, logged } = await startExport({
    OTEL_METRICS_EXPORTER: 'otlp',
    OTEL_METRIC_EXPORT_INTERVAL: '50',
  });
  backend.answer = ({ path }) => (path === '/v1/metrics' ? { status: 404 } : undefined);
  await until(() => backend.requests.length >= 4);
  expect(await exported(group([span()]))).toHaveLength(1);
  expect(logged).toEqual([expect.stringContaining('takes no metrics')]);
  expect(telemetry.health().lastError).toBeNull();
});

test('a stop pushes the last measurements', async () => {
  const { finish, backend, telemetry } = await startExport({ ...SCRAPE_ONLY, OTEL_METRICS_EXPORTER: 'otlp' });
  await telemetry.scrape();
  finish(endedTurn());
  await telemetry.stop();
  await until(() => backend.requests.some(({ body }) => body.includes('gen_ai.client.invoke_agent.duration')));
});

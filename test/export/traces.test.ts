import { expect, test } from 'vitest';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { runTurnscope, startCollector } from '../support/collector.ts';
import { DEFAULT_USAGE } from '../support/model-script.ts';
import { traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';
import { startBackend } from './fixtures.ts';
import { freePort } from './free-port.ts';
import { runApprovedTurn } from './traced-session.ts';

const traceparent = ({ traceId, parentSpanId }, flags = '01') => `00-${traceId}-${parentSpanId}-${flags}`;
const FROM_ENVIRONMENT = { traceId: 'e1'.repeat(16), parentSpanId: 'e2'.repeat(8) };
const FROM_REQUEST = { traceId: 'a1'.repeat(16), parentSpanId: 'a2'.repeat(8) };
const UNSAMPLED = { traceId: 'b1'.repeat(16), parentSpanId: 'b2'.repeat(8) };

test("a real turn arrives whole, free of content, as a child of its caller's span", async () => {
  const backend = await startBackend();
  const collector = await startCollector({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url } });
  const codex = await traceCodex(collector, { env: { TRACEPARENT: traceparent(FROM_ENVIRONMENT) } });
  const byEnvironment = await runApprovedTurn(collector, codex, 'CANARY one');
  const byRequest = await runApprovedTurn(collector, codex, 'CANARY two', {
    trace: { traceparent: traceparent(FROM_REQUEST), tracestate: 'vendor=1' },
  });
  const unsampled = await runApprovedTurn(collector, codex, 'CANARY three', {
    trace: { traceparent: traceparent(UNSAMPLED, '00') },
  });
  await codex.close();
  await until(() => backend.spans.some(({ name }) => name === 'session'));
  await collector.flush();

  const turnSpan = ({ spanId }) => backend.spans.find((span) => span.spanId === spanId);
  expect(turnSpan(byEnvironment)).toMatchObject({ name: 'invoke_agent codex', ...FROM_ENVIRONMENT });
  expect(turnSpan(byRequest)).toMatchObject({
    ...FROM_REQUEST,
    traceState: 'vendor=1',
    attributes: { 'gen_ai.conversation.id': byRequest.threadId, 'gen_ai.usage.input_tokens': 2 * DEFAULT_USAGE.input },
  });
  expect(unsampled.traceId).toBe(UNSAMPLED.traceId);
  expect(backend.spans.filter(({ traceId }) => traceId === UNSAMPLED.traceId)).toEqual([]);

  const trace = backend.spans.filter(({ traceId }) => traceId === FROM_REQUEST.traceId);
  const withParents = trace.map(({ name, parentSpanId }) => {
    const parent = trace.find(({ spanId }) => spanId === parentSpanId);
    return `${name} < ${parent?.name}`;
  });
  expect(withParents.filter((pair) => pair.endsWith('undefined'))).toEqual(['invoke_agent codex < undefined']);
  expect(withParents).toEqual(
    expect.arrayContaining([
      'turn/start < invoke_agent codex',
      `chat ${byRequest.model} < invoke_agent codex`,
      'execute_tool exec_command < invoke_agent codex',
      'wait approval < execute_tool exec_command',
      'item agentMessage < invoke_agent codex',
    ]),
  );
  expect(new Set(backend.spans.map(({ spanId }) => spanId)).size).toBe(backend.spans.length);
  const everything = backend.requests.map(({ body }) => body).join();
  expect(everything).not.toContain('CANARY');
  expect(everything).not.toContain(codex.project);
});

test('50,000 spans that end during an outage all arrive, though the collector is killed meanwhile', async () => {
  const port = await freePort();
  const collector = await startCollector({
    env: { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `http://127.0.0.1:${port}/v1/traces` },
  });
  const tap = fakeTap();
  const startMs = Date.now() - 60_000;
  for (let turnIndex = 0; turnIndex < 10; turnIndex++) {
    const turn = fakeTurn();
    const atMs = startMs + turnIndex * 1000;
    const commands = Array.from({ length: 5000 }, (_, index) => `call-${turnIndex}-${index}`).flatMap((id) => [
      ...turn.startCommand(atMs, 'ls', id),
      ...turn.endCommand(atMs, 'ls', id),
    ]);
    await collector.send(tap.batch([...turn.start(atMs), ...commands, ...turn.end(atMs + 1)], atMs + 1));
  }
  const backlogSpans = async () => (await collector.board()).health.export.backlogSpans;
  await collector.restart();
  expect(await backlogSpans()).toBeGreaterThan(50_000);

  const backend = await startBackend(port);
  await until(async () => (await backlogSpans()) === 0);
  const callIds = backend.spans.flatMap(({ attributes }) => attributes['gen_ai.tool.call.id'] ?? []);
  expect([callIds.length, new Set(callIds).size]).toEqual([50_000, 50_000]);
  expect(backend.spans.filter(({ name }) => name === 'invoke_agent codex')).toHaveLength(10);
});

test('a turn that waits is exported and posted before it ends, and a kill repeats neither', async () => {
  const [backend, webhook] = [await startBackend(), await startBackend()];
  const collector = await startCollector({
    args: ['--notify-url', webhook.url],
    env: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url },
  });
  const [tap, turn] = [fakeTap({ label: 'job-7' }), fakeTurn()];
  const askedAtMs = Date.now() - 30 * 60_000;
  await collector.send(tap.batch([...turn.start(askedAtMs), ...turn.askApproval(askedAtMs, 'rm CANARY')]));
  const diagnoses = () => backend.spans.filter(({ name }) => name === 'diagnosis awaiting-approval');
  await until(() => webhook.requests.length > 0 && diagnoses().length > 0);
  await collector.flush();

  await collector.restart();
  const nowMs = Date.now();
  await collector.send(tap.batch([...turn.approve(nowMs), ...turn.endCommand(nowMs, 'rm'), ...turn.end(nowMs)]));
  await until(() => webhook.requests.some(({ body }) => body.includes('cleared')));
  await collector.flush();

  const url = `${collector.url}/turns/${turn.turnId}`;
  expect(webhook.requests.map(({ body }) => JSON.parse(body))).toMatchObject([
    { text: expect.stringContaining('devbox (job-7) has needed you'), turnscope: { status: 'firing', url } },
    { turnscope: { status: 'cleared', url } },
  ]);
  expect(diagnoses()).toMatchObject([{ traceId: turn.traceId }]);
  expect([...backend.requests, ...webhook.requests].filter(({ body }) => body.includes('CANARY'))).toEqual([]);
});

test('serve refuses gRPC by name', async () => {
  const { code, stderr } = await runTurnscope(['serve', '--port', '0'], { OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' });
  expect(code).not.toBe(0);
  expect(stderr).toContain('OTEL_EXPORTER_OTLP_PROTOCOL is "grpc"');
});

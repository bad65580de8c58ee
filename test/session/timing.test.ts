// The real Codex behind the built tap. Every bound comes from the script or from the client's own clock.
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { COMMAND_APPROVAL, NEEDS_APPROVALS } from '../support/codex-session.ts';
import { startCollector } from '../support/collector.ts';
import { startLocalServer } from '../support/local-server.ts';
import { DEFAULT_USAGE, escalated, exec, say, step } from '../support/model-script.ts';
import { endedTurn, traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';

/** Times are whole milliseconds, from two clocks. */
const ROUNDING_MS = 20;

test('an approval held for 2 s is waiting, not tool time', async () => {
  const holdMs = 2000;
  const collector = await startCollector();
  const codex = await traceCodex(collector);
  const threadId = await codex.startThread(NEEDS_APPROVALS);

  const beforeMs = Date.now();
  const turnId = await codex.startTurn(threadId, 'Say hello.', [
    step(300, escalated('echo hello')),
    step(300, say('Done.')),
  ]);
  const approval = await codex.client.next(COMMAND_APPROVAL);
  const askedAtMs = Date.now();
  const { diagnosis } = await until(async () => (await collector.turns()).find((turn) => turn.diagnosis));
  await sleep(askedAtMs + holdMs - Date.now());
  const heldMs = Date.now() - askedAtMs;
  codex.client.send({ id: approval.id, result: { decision: 'accept' } });
  await codex.turnEnd(turnId);
  const turn = await endedTurn(collector, turnId);
  const { waitingMs, toolMs, modelMs, otherMs } = turn.time;

  expect(diagnosis).toMatchObject({
    code: 'awaiting-approval',
    level: 'needs-you',
    quote: expect.stringContaining('echo hello'),
  });
  expect(turn).toMatchObject({ status: 'completed', threadId, project: 'cart', diagnosis: null });
  expect(turn.durationMs).toBeLessThanOrEqual(Date.now() - beforeMs + ROUNDING_MS);
  expect(waitingMs + toolMs + modelMs + otherMs).toBe(turn.durationMs);
  expect(waitingMs).toBeGreaterThanOrEqual(heldMs - ROUNDING_MS);
  // The script has 600 ms. A tap that is slow to read moves some of that into the part before it.
  expect(modelMs).toBeGreaterThan(200);
  expect(toolMs).toBeLessThan(turn.durationMs - heldMs - 200);
  expect(turn.tokens).toEqual({
    input: 2 * DEFAULT_USAGE.input,
    cachedInput: 2 * DEFAULT_USAGE.cached,
    output: 2 * DEFAULT_USAGE.output,
    reasoning: 2 * DEFAULT_USAGE.reasoning,
  });
  expect(await collector.api('/api/signals')).toEqual([]);
  expect(codex.model.refusedHosts).toEqual([]);
});

test('a dev server left running does not swallow the time of the model', async () => {
  const thinkingMs = 2000;
  const collector = await startCollector();
  const codex = await traceCodex(collector);

  const { id } = await codex.runTurn(await codex.startThread(), 'Start the dev server.', [
    step(0, exec('echo listening; sleep 60', { yield_time_ms: 250 })),
    step(thinkingMs, say('It is up.')),
  ]);
  const turn = await endedTurn(collector, id);
  await codex.close();

  expect(turn.status).toBe('completed');
  expect(turn.time.modelMs).toBeGreaterThan(thinkingMs / 2);
  expect(turn.time.toolMs).toBeGreaterThan(0);
  expect(turn.time.waitingMs).toBe(0);
});

test("Codex's own spans carry our trace id", async () => {
  const codexSpans = [];
  const backend = await startLocalServer(async (request, response) => {
    const { resourceSpans = [] } = await json(request).catch(() => ({}));
    codexSpans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans).flatMap(({ spans }) => spans));
    response.end('{}');
  });
  const exporter = `{ otlp-http = { endpoint = "${backend.url}/v1/traces", protocol = "json" } }`;
  const collector = await startCollector();
  const codex = await traceCodex(collector, { config: { tables: `[otel]\ntrace_exporter = ${exporter}` } });

  const { id } = await codex.runTurn(await codex.startThread(), 'Say hello.', [step(0, say('Hello.'))]);
  await codex.close();
  const { traceId } = await endedTurn(collector, id);
  const { spans } = (await collector.turnDetail(id)).tracks[0];
  const startSpan = spans.find((span) => span.name === 'turn/start');
  const codexTurn = await until(() => codexSpans.find((span) => span.name === 'session_task.turn'));

  expect(codexTurn.traceId).toBe(traceId);
  expect(codexSpans).toContainEqual(expect.objectContaining({ traceId, parentSpanId: startSpan.id }));
  expect(codex.model.requests[0].headers.traceparent).toContain(traceId);
});

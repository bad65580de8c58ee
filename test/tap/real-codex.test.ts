import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startCodex } from '../support/codex-session.ts';
import { throwawayHome } from '../support/collector.ts';
import { filesHolding } from '../support/folders.ts';
import { startLocalServer } from '../support/local-server.ts';
import { exec, say, step } from '../support/model-script.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { until } from '../support/until.ts';
import { spooledEvents } from './tapped.ts';

const via = turnscopeCommand('wrap', '--');

test("with no collector a turn is spooled whole, and Codex's secrets and output stay out of the state folder", async () => {
  const home = throwawayHome();
  const codex = await startCodex({
    via,
    env: { TURNSCOPE_HOME: home },
    config: { provider: 'http_headers = { X-Team = "CANARY" }' },
  });
  expect(JSON.stringify(await codex.client.request('config/read', {}))).toContain('CANARY');
  const script = [step(0, exec('echo canary | tr a-z A-Z')), step(0, say('It printed CANARY, as it should.'))];
  expect(await codex.runTurn(await codex.startThread(), 'Shout.', script)).toMatchObject({ status: 'completed' });
  await codex.client.exchange('account/login/start', { type: 'CANARY', apiKey: 'CANARY' });
  expect(await codex.close()).toEqual({ code: 0, signal: null });

  expect(filesHolding(home, 'Shout.')).not.toEqual([]);
  expect(filesHolding(home, 'CANARY')).toEqual([]);
  const events = await spooledEvents(home);
  expect(events.flatMap((event) => (event.type === 'item-completed' ? event.item : []))).toMatchObject([
    { role: 'input', preview: 'Shout.' },
    { role: 'command', preview: 'echo canary | tr a-z A-Z', exitCode: 0 },
    { role: 'message', textLength: 32 },
  ]);
  expect(events.filter(({ type }) => ['anomaly', 'dropped', 'unknown-notification'].includes(type))).toEqual([]);
});

test("Codex's own spans join the trace from TRACEPARENT, under the span that the tap injected", async () => {
  const spans = [];
  const backend = await startLocalServer(async (request, response) => {
    const { resourceSpans } = JSON.parse(await text(request));
    spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)));
    response.end('{}');
  });
  const [traceId, callerSpanId] = ['ab'.repeat(16), 'cd'.repeat(8)];
  const env = { TURNSCOPE_HOME: throwawayHome(), TRACEPARENT: `00-${traceId}-${callerSpanId}-01` };
  const tables = `[otel]\ntrace_exporter = { otlp-http = { endpoint = "${backend.url}/v1/traces", protocol = "json" } }`;
  const codex = await startCodex({ via, env, config: { tables } });
  await codex.runTurn(await codex.startThread(), 'Hello.', [step(0, say('Hello.'))]);
  await codex.close();

  const { trace } = (await spooledEvents(env.TURNSCOPE_HOME)).find(({ method }) => method === 'turn/start');
  expect(trace).toMatchObject({ traceId, parentSpanId: callerSpanId });
  expect(await until(() => spans.find(({ name }) => name === 'turn/start'))).toMatchObject({
    traceId,
    parentSpanId: trace.spanId,
  });
});

import { expect, onTestFinished, test, vi } from 'vitest';
import { group, manySpans, sampleSum, span, startExport, TRACE_ID } from '../../test/export/fixtures.ts';
import { startLocalServer } from '../../test/support/local-server.ts';
import { until } from '../../test/support/until.ts';

/** Shorter than the exporter's first backoff, so that it hands a failure straight back. */
const IMPATIENT = { OTEL_EXPORTER_OTLP_TIMEOUT: '700' };
const idsOf = (spans) => spans.map(({ id, spanId }) => id ?? spanId);

test('spans leave by themselves, once each and in order, however they were grouped', async () => {
  const { finish, backend, telemetry } = await startExport();
  const groups = [3, 2600, 1, 499].map((count) => group(manySpans(count)));
  finish(...groups);
  expect(telemetry.health().backlogSpans).toBe(3103);
  await until(() => telemetry.health().backlogSpans === 0);
  expect(idsOf(backend.spans)).toEqual(idsOf(groups.flatMap(({ spans }) => spans)));
  expect(telemetry.health()).toMatchObject({ endpoint: `${backend.url}/v1/traces`, lostSpans: 0, lastError: null });
});

test.each([
  ['there is no endpoint', { OTEL_EXPORTER_OTLP_ENDPOINT: undefined }, 1],
  ['the exporter is none', { OTEL_TRACES_EXPORTER: 'none' }, 1],
  ['the trace is not sampled', {}, 2],
])('nothing is queued when %s, though it is measured', async (_, settings, flags) => {
  const { finish, telemetry } = await startExport(settings);
  finish(group([span()], { trace: { traceId: TRACE_ID, flags } }));
  expect(telemetry.health().backlogSpans).toBe(0);
  expect(sampleSum(await telemetry.scrape(), 'gen_ai_execute_tool_duration_seconds_count')).toBe(1);
});

test('headers, compression and the resource come from the settings, and never from the environment', async () => {
  vi.stubEnv('OTEL_EXPORTER_OTLP_HEADERS', 'x-stray=1');
  vi.stubEnv('OTEL_SDK_DISABLED', 'true');
  onTestFinished(() => void vi.unstubAllEnvs());
  const { exported, backend, telemetry } = await startExport({
    OTEL_EXPORTER_OTLP_HEADERS: 'Authorization=Basic%20YTpi==',
    OTEL_EXPORTER_OTLP_COMPRESSION: 'gzip',
    OTEL_SERVICE_NAME: 'agents',
    OTEL_RESOURCE_ATTRIBUTES: 'team=core,service.name=ignored',
  });
  expect(await exported(group([span()]))).toMatchObject([{ resource: { 'service.name': 'agents', team: 'core' } }]);
  const [{ headers }] = backend.requests;
  expect(headers).toMatchObject({ authorization: 'Basic YTpi==', 'content-encoding': 'gzip' });
  expect(headers).not.toHaveProperty('x-stray');
  expect(await telemetry.scrape()).toContain('team="core"');
  expect(process.env.OTEL_SDK_DISABLED).toBe('true');
});

test('a Retry-After beyond the timeout is obeyed, even by a flush', async () => {
  const { exported, backend, telemetry } = await startExport(IMPATIENT);
  backend.answer = () => (backend.requests.length === 1 ? { status: 429, headers: { 'retry-after': '2' } } : undefined);
  await exported(group([span()]));
  expect(telemetry.health().lastError?.message).toContain('429');
  await exported(group([span()]));
  await until(() => backend.spans.length === 2);
  expect(backend.requests[1].atMs - backend.requests[0].atMs).toBeGreaterThan(1990);
  await until(() => telemetry.health().lastError === null);
});

test.each([
  [{ status: 503 }, 'HTTP 503'],
  [{ status: 401 }, 'check OTEL_EXPORTER_OTLP_HEADERS'],
  [{ status: 404 }, 'check the endpoint'],
  [{ status: 308 }, 'check the endpoint'],
  ['hang', 'timed out'],
])('on %o the spans are kept, and the log says so once', async (answer, reason) => {
  const { exported, backend, telemetry, logged } = await startExport(IMPATIENT);
  backend.answer = () => answer;
  await exported(group(manySpans(2)));
  await exported();
  expect(telemetry.health()).toMatchObject({
    backlogSpans: 2,
    lastError: { message: expect.stringContaining(reason) },
  });
  expect(logged).toEqual([expect.stringContaining(reason)]);
  expect(sampleSum(await telemetry.scrape(), 'turnscope_export_failures_total', 'traces')).toBeGreaterThanOrEqual(2);
  backend.answer = () => undefined;
  expect(await exported()).toHaveLength(2);
});

test("a web page's 200, as from the port of Jaeger's own page, is not taken for delivery", async () => {
  const { url } = await startLocalServer((_request, response) =>
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' }).end('<!doctype html>'),
  );
  const { exported, telemetry } = await startExport({ OTEL_EXPORTER_OTLP_ENDPOINT: url });
  await exported(group([span()]));
  expect(telemetry.health().backlogSpans).toBe(1);
  expect(telemetry.health().lastError?.message).toContain('web page');
});

test('a gRPC port is named as the likely mistake', async () => {
  const http2Settings = Buffer.from([0, 0, 0, 4, 0, 0, 0, 0, 0]);
  const { url } = await startLocalServer((request) => request.socket.end(http2Settings));
  const { exported, telemetry } = await startExport({ ...IMPATIENT, OTEL_EXPORTER_OTLP_ENDPOINT: url });
  await exported(group([span()]));
  expect(telemetry.health().backlogSpans).toBe(1);
  expect(telemetry.health().lastError?.message).toContain('gRPC');
});

test('an answer that trickles without end is cut off', async () => {
  const { url } = await startLocalServer((_, response) => {
    response.writeHead(503);
    const drip = setInterval(() => response.write(' '), 20);
    response.on('close', () => clearInterval(drip));
  });
  const { finish, telemetry } = await startExport({
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_TIMEOUT: '200',
  });
  finish(group([span()]));
  await until(() => telemetry.health().lastError);
  expect(telemetry.health().backlogSpans).toBe(1);
});

test.each([400, 500])('a span that gets a %i costs only itself', async (status) => {
  const { exported, backend, telemetry } = await startExport();
  const spans = manySpans(1200);
  const bad = idsOf([spans[0], spans[777]]);
  backend.answer = (request) =>
    request.spans.some(({ spanId }) => bad.includes(spanId)) ? { status, body: { message: 'bad span' } } : undefined;
  expect(idsOf(await exported(group(spans)))).toEqual(idsOf(spans).filter((id) => !bad.includes(id)));
  expect(telemetry.health()).toMatchObject({ backlogSpans: 0, lostSpans: 2 });
  expect(telemetry.health().lastError?.message).toMatch(new RegExp(`rejected 1 span .*${status}.*bad span`));
  expect(backend.requests.length).toBeLessThan(100);
});

test('a batch that is too large is split, and nothing is lost', async () => {
  const { exported, backend, telemetry } = await startExport();
  backend.answer = ({ body }) => (body.length > 50_000 ? { status: 413 } : undefined);
  const spans = manySpans(1200);
  expect(idsOf(await exported(group(spans)))).toEqual(idsOf(spans));
  expect(telemetry.health()).toMatchObject({ backlogSpans: 0, lostSpans: 0, lastError: null });
});

test('a partial success is counted and not sent again, and is no new loss after a restart', async () => {
  const { exported, backend, telemetry, database } = await startExport();
  const partialSuccess = { rejectedSpans: '2', errorMessage: 'too\x1b[2J old' };
  backend.answer = () => ({ status: 200, body: { partialSuccess } });
  await exported(group(manySpans(5)));
  await exported();
  expect(backend.requests).toHaveLength(1);
  expect(telemetry.health()).toMatchObject({
    backlogSpans: 0,
    lostSpans: 2,
    lastError: { message: 'The backend rejected 2 spans (too [2J old)' },
  });
  expect(sampleSum(await telemetry.scrape(), 'turnscope_export_lost_spans_total')).toBe(2);

  const restarted = (await startExport({}, database)).telemetry;
  expect(restarted.health().lostSpans).toBe(2);
  expect(sampleSum(await restarted.scrape(), 'turnscope_export_lost_spans_total')).toBe(0);
});

test('what is forgotten during an outage is never sent', async () => {
  const { exported, backend, database } = await startExport(IMPATIENT);
  backend.answer = () => ({ status: 503 });
  await exported(group([span()]));
  database.exec("DELETE FROM outbox WHERE thread_id = 'thread-1'");
  backend.answer = () => undefined;
  const later = span();
  expect(idsOf(await exported(group([later])))).toEqual([later.id]);
});

test('a stop does not wait for a backend that hangs, and the next start sends what was in flight', async () => {
  const { finish, backend, telemetry, database } = await startExport({ OTEL_EXPORTER_OTLP_TIMEOUT: '1h' });
  backend.answer = () => 'hang';
  finish(group(manySpans(3)));
  await until(() => backend.requests.length > 0);
  await telemetry.stop();
  const restarted = await startExport({}, database);
  await until(() => restarted.backend.spans.length === 3);
});

test('a partial success is read from protobuf too', async () => {
  // partial_success { rejected_spans: 2, error_message: "old" }
  const { url } = await startLocalServer((_, response) => response.end(Buffer.from('0a07080212036f6c64', 'hex')));
  const { exported, telemetry } = await startExport({
    OTEL_EXPORTER_OTLP_ENDPOINT: url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/protobuf',
  });
  await exported(group(manySpans(5)));
  expect(telemetry.health()).toMatchObject({ lostSpans: 2, lastError: { message: expect.stringContaining('(old)') } });
});

import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeTap } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { eventsOf, readRecording } from '../support/recordings.ts';
import { closed } from './history.ts';
import { bearer, rawRequest } from './raw-request.ts';

const NATIVE = 'transport/native-otel-0.177.4';
/** When that recording began, from its README. */
const NATIVE_START_MS = 1798949247363;
const RUNS = { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 150), endOnFailure: true };

/** Mostly values that pass for the field's type, since those get past the schema and into the lifecycle. */
const oddNumber = fc.constantFrom(0, 1, -1, 0.5, 2 ** 31, 7_258_118_400_000, Number.MAX_SAFE_INTEGER, 1e308);
const oddText = fc.constantFrom('', '__proto__', 'constructor', '\0', '\ud800', '"0"', '9'.repeat(256), '0'.repeat(16));
const anything = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constant({ toString: 0, valueOf: 0 }));
const change = fc.record({
  at: fc.noBias(fc.nat()),
  number: oddNumber,
  text: oddText,
  other: fc.option(anything, { freq: 2, nil: undefined }),
  isAlike: fc.nat(4),
});
const changes = fc.array(change, { minLength: 1, maxLength: 4 });

const placesIn = (holder) =>
  Object.entries(holder).flatMap(([key, value]) => [
    [holder, key],
    ...(value instanceof Object ? placesIn(value) : []),
  ]);

function changed(original, edits) {
  const copy = structuredClone(original);
  const places = placesIn(copy);
  for (const { at, number, text, other, isAlike } of edits) {
    const [holder, key] = places[at % places.length];
    holder[key] = (isAlike ? { number, string: text }[typeof holder[key]] : undefined) ?? other;
  }
  return JSON.stringify(copy);
}

test('neither ingest route can be made to fail, hang or store a negative time', async () => {
  const collector = await startCollector({ env: { TURNSCOPE_RETAIN_FOR: '36500d' } });
  const statuses = [];
  async function post(path, body) {
    const headers = { ...bearer(collector.sendToken), 'content-type': 'application/json' };
    const { status, text } = await rawRequest(collector.url, path, { headers, body });
    expect([200, 400, 409], text).toContain(status);
    statuses.push(`${path} ${status}`);
  }

  const recorded = ['0.177.4/subagent-approval', '0.177.4/rate-limits', '0.177.4/model-stream-cut'].map((name) => {
    const events = eventsOf(readRecording(name), { startMs: Date.now() - 60_000 });
    return JSON.stringify(events);
  });
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...recorded), changes, (json, edits) => {
      const events = JSON.parse(json.replace(/[0-9a-f]{8}(?=-[0-9a-f]{4}-)/g, (part) => `${statuses.length}-${part}`));
      return post('/v1/events', changed(fakeTap().batch([...events, ...closed(Date.now())]), edits));
    }),
    RUNS,
  );

  await collector.send(fakeTap().batch(eventsOf(readRecording(NATIVE), { startMs: NATIVE_START_MS })));
  const spans = JSON.parse(readFileSync(new URL(`../fixtures/recordings/${NATIVE}.otlp.json`, import.meta.url), 'utf8'))
    .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans))
    .filter(({ name }) => /sampling|stream/.test(name));
  await fc.assert(
    fc.asyncProperty(changes, (edits) => {
      // A span that is known already would be passed over.
      const prefix = statuses.length.toString(16).padStart(4, '0');
      const some = spans.map((span) => ({
        ...span,
        spanId: prefix + span.spanId.slice(4),
        parentSpanId: prefix + span.parentSpanId.slice(4),
      }));
      return post('/v1/traces', changed({ resourceSpans: [{ scopeSpans: [{ spans: some }] }] }, edits));
    }),
    { ...RUNS, numRuns: RUNS.numRuns / 5 },
  );
  const request = spans.find(({ events }) => JSON.stringify(events).includes('duration_ms'));
  const unconvertible = JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [request] }] }] }, (_, value) =>
    value?.key === 'duration_ms' ? { ...value, value: { stringValue: { toString: 0, valueOf: 0 } } } : value,
  );
  await post('/v1/traces', unconvertible);
  for (const bytes of fc.sample(fc.uint8Array(), { ...RUNS, numRuns: 30 }))
    for (const path of ['/v1/events', '/v1/traces']) await post(path, bytes);

  // Were nearly all refused, the lifecycle would have gone untried.
  expect(statuses.filter((status) => status === '/v1/events 200').length).toBeGreaterThan(RUNS.numRuns / 10);
  await collector.flush();
  for (const { time, durationMs } of await collector.turns('limit=1000')) {
    expect(Math.min(...Object.values(time))).toBeGreaterThanOrEqual(0);
    expect(Object.values(time).reduce((sum, part) => sum + part)).toBe(durationMs);
  }
  await collector.api(`/api/charts?fromMs=0&toMs=${Date.now()}&groupBy=model`);
  expect(
    (await rawRequest(collector.url, '/metrics', { method: 'GET', headers: bearer(collector.sendToken) })).status,
  ).toBe(200);
  expect((await collector.board()).health.storeError).toBeNull();
  expect(collector.process.output.stderr).toBe('');
});

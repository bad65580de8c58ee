import { expect, test } from 'vitest';
import { bareTap } from '../../test/tap/bare-tap.ts';
import { parseTraceContext } from './trace-context.ts';

const TRACE_ID = '4bf92f3577b34da6a3ce929d0e0e4736';
const SPAN_ID = '00f067aa0ba902b7';
const VALID = `00-${TRACE_ID}-${SPAN_ID}-01`;

function inject(trace, options = {}) {
  const session = bareTap(options);
  const sent = JSON.parse(session.client({ id: 1, method: 'thread/list', trace })).trace;
  const [version, traceId, spanId, flags] = sent.traceparent.split('-');
  const [request] = session.eventsOfType('request');
  return {
    version,
    traceId,
    spanId,
    flags,
    state: sent.tracestate,
    request,
    anomalies: session.eventsOfType('anomaly'),
  };
}

test("the caller's span is the parent, and the injected span is the request's own", () => {
  const sent = inject({ traceparent: VALID, tracestate: 'b=2,a=1' });
  expect(sent).toMatchObject({ version: '00', traceId: TRACE_ID, flags: '01', state: 'b=2,a=1', anomalies: [] });
  expect(sent.spanId).not.toBe(SPAN_ID);
  expect(sent.request.trace).toEqual({
    traceId: TRACE_ID,
    spanId: sent.spanId,
    parentSpanId: SPAN_ID,
    flags: 1,
    state: 'b=2,a=1',
  });
});

test.each([
  ['upper-case hex', VALID.toUpperCase()],
  ['a zero trace id', `00-${'0'.repeat(32)}-${SPAN_ID}-01`],
  ['a zero span id', `00-${TRACE_ID}-${'0'.repeat(16)}-01`],
  ['version ff', `ff-${TRACE_ID}-${SPAN_ID}-01`],
  ['more fields in version 00', `${VALID}-more`],
  ['a later version with no dash after the flags', `01-${TRACE_ID}-${SPAN_ID}-01x`],
  ['a number', 7],
])('%s voids traceparent and tracestate with it', (_, traceparent) => {
  const sent = inject({ traceparent, tracestate: 'a=1' });
  expect(sent.traceId).toMatch(/^[0-9a-f]{32}$/);
  expect(sent.traceId).not.toBe(TRACE_ID);
  expect(sent.state).toBeUndefined();
  expect(sent.request.trace.parentSpanId).toBeUndefined();
  expect(sent.anomalies).toHaveLength(1);
});

test.each([undefined, null, {}, { traceparent: null }])(
  'trace %j starts a sampled trace and is no anomaly',
  (trace) => {
    expect(inject(trace)).toMatchObject({ flags: '01', anomalies: [] });
  },
);

test('a later version is read for its known fields and written as 00', () => {
  expect(inject({ traceparent: `cc-${TRACE_ID}-${SPAN_ID}-01-future` })).toMatchObject({
    version: '00',
    traceId: TRACE_ID,
  });
});

test.each([
  ['00', '00'],
  ['01', '01'],
  ['02', '02'],
  ['03', '03'],
  ['10', '00'],
  ['11', '01'],
  ['ff', '03'],
])('flags %s keep the sampled and random bits only: %s', (given, sent) => {
  expect(inject({ traceparent: `00-${TRACE_ID}-${SPAN_ID}-${given}` }).flags).toBe(sent);
});

const members = (count, value = 'v') => Array.from({ length: count }, (_, index) => `k${index}=${value}`);

test.each(['no-equals', 'UPPER=1', 'a=1=2', 'a=é', members(33).join(','), 7])(
  'bad tracestate %j voids only itself',
  (tracestate) => {
    expect(inject({ traceparent: VALID, tracestate })).toMatchObject({ traceId: TRACE_ID, state: undefined });
  },
);

test('32 members of more than 512 characters keep their order, and empty members go', () => {
  const list = members(32, 'v'.repeat(20));
  expect(inject({ traceparent: VALID, tracestate: ` ${list.join(' ,, ')}` }).state).toBe(list.join(','));
});

test('an overlong tracestate loses whole members from its end', () => {
  const list = members(32, 'v'.repeat(250));
  expect(inject({ traceparent: VALID, tracestate: list.join(',') }).state).toBe(list.slice(0, 16).join(','));
});

test("the environment's context is the parent only when the request has no valid one", () => {
  const parent = parseTraceContext(`00-${'a'.repeat(32)}-${'b'.repeat(16)}-00`, 'env=1');
  const fromEnvironment = { traceId: 'a'.repeat(32), flags: '00', state: 'env=1' };
  expect(inject(undefined, { parent })).toMatchObject(fromEnvironment);
  expect(inject('nonsense', { parent })).toMatchObject(fromEnvironment);
  expect(inject({ traceparent: VALID }, { parent })).toMatchObject({ traceId: TRACE_ID, state: undefined });
});

test('ids are never all zeros', () => {
  const { traceId, spanId } = inject(undefined, { random: () => 0 });
  expect(parseTraceContext(`00-${traceId}-${spanId}-01`, undefined)).not.toBeNull();
});

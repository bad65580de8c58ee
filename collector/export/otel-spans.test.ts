import { expect, test } from 'vitest';
import {
  CONTEXT,
  endedTurn,
  group,
  span,
  startExport,
  T0,
  TRACE_ID,
  TURN_SPAN_ID,
} from '../../test/export/fixtures.ts';

const [INTERNAL, CLIENT] = [1, 3];
const ERROR = 2;
const CALLER = '00f067aa0ba902b7';

test('a turn keeps its ids, its caller and its figures', async () => {
  const { exported } = await startExport();
  const [turn] = await exported({
    ...endedTurn({}, { parentId: CALLER }, [{ kind: 'retry', atMs: T0 + 5, text: 'The model call failed.' }]),
    trace: { traceId: TRACE_ID, flags: 1, state: 'rojo=1,congo=2' },
    links: [{ traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), relation: 'thread' }],
  });
  expect(turn).toMatchObject({
    name: 'invoke_agent codex',
    kind: CLIENT,
    traceId: TRACE_ID,
    spanId: TURN_SPAN_ID,
    parentSpanId: CALLER,
    traceState: 'rojo=1,congo=2',
    startMs: T0,
    endMs: T0 + 10_000,
    status: { code: 0 },
    links: [{ traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), attributes: { 'turnscope.link.relation': 'thread' } }],
    events: [{ name: 'turnscope.retry', attributes: { 'turnscope.text': 'The model call failed.' } }],
    resource: { 'service.name': 'turnscope', 'service.version': '1.2.3', 'service.instance.id': 'instance-1' },
    attributes: {
      'gen_ai.operation.name': 'invoke_agent',
      'gen_ai.agent.name': 'codex',
      'gen_ai.provider.name': 'openai',
      'gen_ai.conversation.id': 'thread-1',
      'gen_ai.usage.input_tokens': 1000,
      'gen_ai.usage.cache_read.input_tokens': 200,
      'gen_ai.usage.cache_write.input_tokens': 30,
      'gen_ai.usage.output_tokens': 50,
      'gen_ai.usage.reasoning.output_tokens': 10,
      'turnscope.turn.waiting_ms': 4000,
    },
  });
});

test('a turn with no caller is a root, and what it does not know is left out', async () => {
  const { exported } = await startExport();
  const [turn] = await exported(endedTurn({ tokens: null, timeToFirstOutputMs: null }));
  expect(turn.parentSpanId).toBeUndefined();
  expect(Object.keys(turn.attributes).filter((name) => /usage|cost|first_output/.test(name))).toEqual([]);
});

test.each([
  [
    { kind: 'tool', itemId: 'call-1', toolType: 'function', exitCode: 0 },
    'execute_tool exec_command',
    INTERNAL,
    { 'gen_ai.tool.name': 'exec_command', 'gen_ai.tool.call.id': 'call-1', 'process.exit.code': 0 },
  ],
  [
    { kind: 'model' },
    'chat gpt-5.5',
    CLIENT,
    { 'gen_ai.request.model': 'gpt-5.5', 'turnscope.model.timing': 'inferred' },
  ],
  [{ kind: 'model', isMeasured: true }, 'chat gpt-5.5', CLIENT, { 'turnscope.model.timing': 'measured' }],
  [
    { kind: 'rpc', name: 'turn/start', requestId: '9007199254740993' },
    'turn/start',
    CLIENT,
    { 'rpc.system.name': 'jsonrpc', 'rpc.method': 'turn/start', 'jsonrpc.request.id': '9007199254740993' },
  ],
  [
    { kind: 'rpc', name: 'made/up', isUnknownMethod: true, requestId: '"a\\"1"' },
    'jsonrpc',
    CLIENT,
    { 'rpc.method': '_OTHER', 'rpc.method_original': 'made/up', 'jsonrpc.request.id': 'a"1' },
  ],
  [
    { kind: 'wait', name: 'approval', decision: 'accept' },
    'wait approval',
    INTERNAL,
    { 'turnscope.wait.decision': 'accept' },
  ],
  [{ kind: 'item', name: 'reasoning' }, 'item reasoning', INTERNAL, { 'turnscope.turn.id': 'turn-1' }],
  [
    { kind: 'diagnosis', name: 'tool-silent', level: 'stuck' },
    'diagnosis tool-silent',
    INTERNAL,
    { 'turnscope.diagnosis.code': 'tool-silent', 'turnscope.diagnosis.level': 'stuck' },
  ],
])('%o is a child of its turn named %s', async (fields, name, kind, attributes) => {
  const { exported } = await startExport();
  expect(await exported(group([span(fields)]))).toMatchObject([{ name, kind, attributes, parentSpanId: TURN_SPAN_ID }]);
});

test('only a failure is an error, and an end that was never seen says so', async () => {
  const { exported } = await startExport();
  const [refused, failed, declined, unfinished] = await exported(
    group([
      span({ kind: 'rpc', name: 'turn/start', outcome: 'failed', errorType: '-32001' }),
      span({ outcome: 'failed' }),
      span({ outcome: 'declined' }),
      span({ outcome: 'unfinished' }),
    ]),
  );
  expect(refused).toMatchObject({
    status: { code: ERROR },
    attributes: { 'error.type': '-32001', 'rpc.status_code': '-32001' },
  });
  expect(failed.attributes['error.type']).toBe('_OTHER');
  expect(declined).toMatchObject({ status: { code: 0 }, attributes: { 'turnscope.outcome': 'declined' } });
  expect(unfinished).toMatchObject({ status: { code: 0 }, attributes: { 'turnscope.outcome': 'unfinished' } });
});

test('fractions of a millisecond survive, and carry into the next second', async () => {
  const { exported } = await startExport();
  const [exact] = await exported(group([span({ startMs: T0 + 0.125, endMs: T0 + 999.9998 })]));
  expect([exact.startMs, exact.endMs]).toEqual([T0 + 0.125, T0 + 1000]);
});

test('a continued turn does not report its tokens a second time', async () => {
  const { exported } = await startExport();
  const links = [{ traceId: TRACE_ID, spanId: CALLER, relation: 'continues' }];
  const [{ attributes }] = await exported({ ...endedTurn(), links });
  expect(attributes['gen_ai.usage.input_tokens']).toBeUndefined();
  expect(attributes['turnscope.whole_turn.gen_ai.usage.input_tokens']).toBe(1000);
});

const CONTENT = ['prompt', 'name', 'project', 'branch', 'turn-error', 'quote', 'cwd', 'command', 'tool-error', 'why'];
const withContent = () =>
  [
    endedTurn(
      {
        prompt: 'CANARY-prompt',
        threadName: 'CANARY-name',
        project: 'CANARY-project',
        branch: 'CANARY-branch',
        error: { kind: 'other', message: 'CANARY-turn-error' },
      },
      { outcome: 'failed' },
      [{ kind: 'retry', atMs: T0, text: 'Retry.', quote: 'CANARY-quote' }],
    ),
    group([
      span({ preview: 'CANARY-command', outcome: 'failed', errorMessage: 'CANARY-tool-error' }),
      span({ kind: 'diagnosis', name: 'looping', preview: 'CANARY-why' }),
    ]),
  ].map((each) => ({ ...each, context: { ...CONTEXT, cwd: '/CANARY-cwd' } }));

test.each([
  [{}, []],
  [{ TURNSCOPE_EXPORT_CONTENT: 'TRUE' }, CONTENT],
])('with %o the content exported is %o', async (settings, expected) => {
  const { exported, backend, telemetry } = await startExport(settings);
  expect(await exported(...withContent())).toHaveLength(3);
  expect(CONTENT.filter((name) => backend.requests[0].body.includes(`CANARY-${name}`))).toEqual(expected);
  expect(await telemetry.scrape()).not.toContain('CANARY');
});

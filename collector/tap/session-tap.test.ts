import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { batchSchema } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import { eventsOf, readRecording } from '../../test/support/recordings.ts';
import { bareTap } from '../../test/tap/bare-tap.ts';

const manifest = JSON.parse(
  readFileSync(new URL('../../test/fixtures/recordings/manifest.json', import.meta.url), 'utf8'),
);
const RECORDINGS = Object.keys(manifest).map((file) => file.replace('.jsonl', ''));
const IN_TURN = { threadId: 'thread', turnId: 'turn' };
const played = (name, type, options = {}) =>
  eventsOf(readRecording(name), { startMs: 0, ...options }).filter((event) => !type || event.type === type);
const item = (fields, threadId = 'thread') => ({
  method: 'item/completed',
  params: { ...IN_TURN, threadId, item: { id: 'item', ...fields } },
});
const delta = (text, itemId = 'item') => ({
  method: 'item/agentMessage/delta',
  params: { ...IN_TURN, itemId, delta: text },
});
const approval = (id) => ({ method: 'item/commandExecution/requestApproval', id, params: IN_TURN });

describe('recordings', () => {
  test.each(RECORDINGS)('%s gives valid events in order, its turns, and no false alarm', (name) => {
    const events = batchSchema.shape.events.parse(played(name));
    const times = events.map(({ atMs }) => atMs);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    const ended = manifest[`${name}.jsonl`].turns.filter((status) => status !== 'open');
    const statuses = events.flatMap((event) => (event.type === 'turn-completed' ? event.status : []));
    expect(statuses.sort()).toEqual(name.endsWith('opt-out-turn-completed') ? [] : ended.sort());
    const alarms = events.filter(({ type }) => ['anomaly', 'dropped', 'log', 'unknown-notification'].includes(type));
    expect(alarms.length > 0).toBe(name.endsWith('envelope-edges'));
  });

  test.each([
    ['approval-accepted', { outcome: 'valid', decision: 'accept' }],
    ['approval-declined', { outcome: 'valid', decision: 'decline' }],
    ['approval-error', { outcome: 'error' }],
    ['approval-wrong-shape', { outcome: 'wrong-shape' }],
    ['approval-string-id', { outcome: 'wrong-id-type', id: '0' }],
    ['dynamic-tool', { outcome: 'valid' }],
    ['permission-request', { outcome: 'valid' }],
    ['mcp-elicitation', { outcome: 'valid' }],
  ])('%s is answered as %j', (name, answer) => {
    expect(played(`0.177.4/${name}`, 'answer')[0]).toMatchObject(answer);
  });

  test('an opt-out names the events that it silences', () => {
    expect(played('0.177.4/opt-out-turn-completed', 'client')[0].unseen).toEqual(['turn-completed']);
    const session = bareTap();
    const optOutNotificationMethods = ['item/commandExecution/outputDelta', 'item/agentMessage/delta', 'warning'];
    session.client({ id: 0, method: 'initialize', params: { capabilities: { optOutNotificationMethods } } });
    expect(session.eventsOfType('client')[0].unseen).toEqual(['command-output', 'deltas']);
  });

  test.each(['subagent', 'subagent-v2'])('%s links the child to its parent, with its model', (name) => {
    const [parent, child] = played(`0.177.4/${name}`, 'turn-started');
    expect(played(`0.177.4/${name}`, 'thread').at(-1)).toMatchObject({
      threadId: child.threadId,
      parentThreadId: parent.threadId,
      model: 'gpt-5.5',
    });
    const spawn = played(`0.177.4/${name}`, 'item-completed').find(({ item }) => item.role === 'delegation');
    expect(spawn.item.childThreadIds).toEqual([child.threadId]);
  });

  test('whatever takes the place of a value, every event fits the schema', () => {
    const hostile = fc.oneof(
      fc.jsonValue(),
      fc.constantFrom('x'.repeat(5000), '', 'constructor', '__proto__', -1, 1.5, 1e300, Array(600).fill('a')),
    );
    const records = RECORDINGS.filter((name) => name.startsWith('0.177.4')).map(readRecording);
    fc.assert(
      fc.property(
        fc.constantFrom(...records),
        fc.array(hostile, { minLength: 1 }),
        fc.integer({ min: 3, max: 40 }),
        (recording, values, every) => {
          let seen = 0;
          const corrupt = (_, value) => (++seen % every === 0 ? values[seen % values.length] : value);
          const corrupted = recording.map((record) =>
            record.line?.startsWith('{')
              ? { ...record, line: JSON.stringify(JSON.parse(record.line, corrupt)) }
              : record,
          );
          batchSchema.shape.events.parse(eventsOf(corrupted, { startMs: 0 }));
        },
      ),
      { seed: 1, numRuns: 400 },
    );
  });
});

describe('ids', () => {
  test('are told apart by type, direction and every digit', () => {
    const session = bareTap();
    const long = 'x'.repeat(300);
    const ids = ['0', '"0"', '9007199254740993', '9007199254740992', `"${long}a"`, `"${long}b"`];
    for (const id of ids) session.client(`{"id":${id},"method":"thread/list"}`);
    session.server(approval(0));
    for (const id of ids.toReversed()) session.server(`{"error":{"code":-32001,"message":"busy"},"id":${id}}`);
    const sent = session.eventsOfType('request').map(({ id }) => id);
    expect(sent.slice(0, 4)).toEqual(ids.slice(0, 4));
    expect(new Set(sent).size).toBe(ids.length);
    expect(session.eventsOfType('response')).toMatchObject(
      sent.toReversed().map((id) => ({ id, error: { isOverload: true } })),
    );
    expect(session.eventsOfType('answer')).toEqual([]);
  });

  test('a late or second answer is no anomaly, and a reply to nothing is', () => {
    const session = bareTap();
    session.server(approval(0));
    session.server({ method: 'serverRequest/resolved', params: { threadId: 'thread', requestId: 0 } });
    session.client({ id: 0, result: { decision: 'accept' } });
    session.client({ id: 0, result: { decision: 'accept' } });
    expect(session.events().map(({ type }) => type)).toEqual(['ask', 'ask-resolved']);
    session.client({ id: 1, result: {} });
    session.server({ id: 0, result: {} });
    expect(session.eventsOfType('anomaly')).toHaveLength(2);
  });

  test('at the limit, open requests are given up and counted, their replies raise no alarm, and new ones are followed', () => {
    const session = bareTap();
    for (let id = 0; id < LIMITS.openRequestsPerSession + 3; id++) session.client({ id, method: 'thread/list' });
    session.server({ id: 0, result: {} });
    session.server({ id: LIMITS.openRequestsPerSession, result: {} });
    expect(session.events().filter(({ type }) => type !== 'request')).toMatchObject([
      { type: 'dropped', count: LIMITS.openRequestsPerSession },
      { type: 'response', id: `${LIMITS.openRequestsPerSession}` },
    ]);
  });
});

describe('deltas', () => {
  test("an item's first is urgent, later ones are not, and all come before the next event", () => {
    const session = bareTap();
    session.server(delta('a'));
    session.events();
    for (const [nowMs, text] of [
      [1100, 'bb'],
      [1200, 'ccc'],
    ]) {
      session.clock.nowMs = nowMs;
      session.server(delta(text));
    }
    expect(session.dues).toEqual([10, 1000]);
    session.server(item({ type: 'agentMessage', text: 'abbccc' }));
    expect(session.events().slice(1)).toMatchObject([
      { type: 'deltas', count: 2, length: 5, firstAtMs: 1100, atMs: 1200 },
      { type: 'item-completed', item: { role: 'message', textLength: 6 } },
    ]);
  });

  test('lengths add up to the text for any characters, escapes and interleaving', () => {
    const escapeAll = (json) =>
      json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    const text = fc.string({
      unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.constantFrom('"', '\\', '\n', 'u', 'é', '€')),
    });
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.constantFrom('a', 'ab'), text, fc.boolean())), (deltas) => {
        const session = bareTap();
        const expected = { a: 0, ab: 0 };
        for (const [itemId, part, isEscaped] of deltas) {
          const json = JSON.stringify(delta(part, itemId));
          session.server(isEscaped ? escapeAll(json) : json);
          expected[itemId] += part.length;
        }
        const lengths = { a: 0, ab: 0 };
        for (const { itemId, length } of session.eventsOfType('deltas')) lengths[itemId] += length;
        expect(lengths).toEqual(expected);
      }),
      { seed: 1, numRuns: 500 },
    );
  });
});

describe('content', () => {
  test('secrets, output, arguments, diffs and messages reach no event', () => {
    const session = bareTap();
    const refusal = {
      code: -32600,
      message: 'Invalid request: invalid type: string "a \\", expected CANARY", expected a map',
    };
    for (const [id, method] of ['account/login/start', 'config/value/write', 'thread/start'].entries()) {
      session.client({ id, method, params: { apiKey: 'CANARY', input: [{ text: 'CANARY' }] } });
      session.server({ id, error: refusal });
    }
    session.client({ id: 9, method: 'config/read' });
    session.server({ id: 9, result: { thread: { id: 'CANARY' }, token: 'CANARY' } });
    session.server({ method: 'item/tool/requestUserInput', id: 0, params: IN_TURN });
    session.client({ id: 0, result: { answers: { pin: 'CANARY' } } });
    session.server(approval(1));
    session.client({ id: 1, result: { decision: 'CANARY' } });
    session.server(
      item({ type: 'commandExecution', command: "/bin/bash -lc 'TOKEN=CANARY ls'", aggregatedOutput: 'CANARY' }),
    );
    session.server(item({ type: 'fileChange', changes: [{ path: 'a.js', diff: 'CANARY' }] }));
    session.server(
      item({ type: 'mcpToolCall', server: 'docs', tool: 'search', arguments: 'CANARY', result: 'CANARY' }),
    );
    for (const type of ['agentMessage', 'plan', 'reasoning', 'newType'])
      session.server(item({ type, text: 'CANARY', content: [{ text: 'CANARY' }] }));
    session.server('CANARY');
    session.tap.fromStderr('2027-01-03T04:10:19Z ERROR codex_core::tools::router: error=CANARY');
    session.tap.fromStderr('error: CANARY outgoing queue is full');
    session.tap.close({ exitCode: 1 });
    expect(JSON.stringify(session.events())).not.toContain('CANARY');
    expect(session.eventsOfType('log')).toEqual([]);
    expect(session.eventsOfType('item-completed').flatMap(({ item }) => item.preview ?? [])).toEqual([
      'TOKEN=*** ls',
      'a.js',
    ]);
    expect(session.eventsOfType('response')[2].error.message).toBe(
      'Invalid request: invalid type: string …, expected a map',
    );
  });

  test("an ephemeral thread's text is never kept, nor its children's, even before they are linked", () => {
    const session = bareTap();
    const command = (text, threadId) => session.server(item({ type: 'commandExecution', command: text }, threadId));
    session.server({ method: 'thread/started', params: { thread: { id: 'kept', ephemeral: false } } });
    session.server({ method: 'thread/started', params: { thread: { id: 'thread', ephemeral: true, name: 'CANARY' } } });
    session.client({ id: 1, method: 'turn/start', params: { threadId: 'thread', input: [{ text: 'CANARY' }] } });
    session.server({ id: 1, error: { code: -1, message: 'CANARY' } });
    command('CANARY', 'child');
    session.server(item({ type: 'collabAgentToolCall', tool: 'spawnAgent', receiverThreadIds: ['child'] }));
    command('CANARY', 'child');
    command('ls', 'kept');
    expect(JSON.stringify(session.events())).not.toContain('CANARY');
    expect(session.eventsOfType('thread').at(-1)).toMatchObject({ threadId: 'child', isEphemeral: true });
    expect(session.events().at(-1).item.preview).toBe('ls');
  });

  test('with content off there are no previews, yet equal commands share a key that other sessions do not', () => {
    expect(JSON.stringify(played('0.177.4/coding-turn', undefined, { keepsContent: false }))).not.toMatch(
      /"(preview|message|errorMessage)":/,
    );
    const keysOf = (...commands) => {
      const session = bareTap({ keepsContent: false });
      for (const command of commands) session.server(item({ type: 'commandExecution', command }));
      return session.eventsOfType('item-completed').map((event) => event.item.commandKey);
    };
    const [first, other, again] = keysOf('ls', 'pwd', 'ls');
    expect(again).toBe(first);
    expect([other, ...keysOf('ls')]).not.toContain(first);
  });
});

test('what it does not know is recorded by name', () => {
  const session = bareTap();
  session.client({ id: 1, method: 'new/request' });
  session.server({ id: 1, method: 'new/ask' });
  session.server(item({ type: 'newItem' }));
  session.server({ method: 'new/notice' });
  session.server({ method: 'new/notice' });
  expect(session.events()).toMatchObject([
    { method: 'new/request', isUnknownMethod: true },
    { method: 'new/ask', kind: 'client' },
    { item: { type: 'newItem', role: 'note' } },
    { method: 'new/notice', count: 2 },
  ]);
});

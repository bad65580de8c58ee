import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bareTap } from '../../test/tap/bare-tap.ts';

const SEEDED = { seed: 1, numRuns: 500 };
const OUR_TRACE = /\{"traceparent":"00-[0-9a-f]{32}-[0-9a-f]{16}-01"\}/;

// Frames are built as latin1 text, so that each character is one byte and any byte can occur.
const asBytes = (text) => Buffer.from(text).toString('latin1');
const space = fc.constantFrom('', '', ' ', '\t', '\r');
const value = fc.oneof(
  fc.jsonValue({ stringUnit: 'binary' }).map((json) => asBytes(JSON.stringify(json))),
  fc.constantFrom(
    '{"trace":{"traceparent":"inner"}}',
    String.raw`"\",\"trace\":null}"`,
    String.raw`"ends in \\"`,
    '[1.0, 1e400, -0, 12345678901234567890]',
    '"\xff\xc3 invalid"',
    asBytes('"\u2028"'),
  ),
);
const member = (key, json) =>
  fc.tuple(space, space, space, json).map(([a, b, c, text]) => `${a}"${key}"${b}:${c}${text}`);
const id = fc.oneof(
  fc.bigInt({ min: -(2n ** 63n), max: 2n ** 63n - 1n }).map(String),
  fc.constantFrom('"0"', '""', '"trace"'),
);
const shuffled = (...members) =>
  fc.tuple(...members).chain((list) => fc.shuffledSubarray(list, { minLength: list.length }));
const requestMembers = [
  member('id', id),
  member('method', fc.constant('"turn/start"')),
  member('params', value),
  member('traced', value),
];
const relay = (frame) => bareTap().tap.fromClient(Buffer.from(frame, 'latin1')).toString('latin1');

test('a request gains a trace and keeps every other byte', () => {
  fc.assert(
    fc.property(shuffled(...requestMembers), space, fc.constantFrom('', '\n', '\r\n'), (members, gap, ending) => {
      const body = `${gap}{${members.join(`${gap},`)}`;
      expect(relay(`${body}${gap}}${ending}`).replace(OUR_TRACE, 'OURS')).toBe(`${body},"trace":OURS${gap}}${ending}`);
    }),
    SEEDED,
  );
});

test('a trace that is there is replaced where it stands, however its key is spelled', () => {
  const trace = fc.constantFrom('trace', String.raw`tr\u0061ce`).chain((key) => member(key, fc.constant('OURS')));
  fc.assert(
    fc.property(shuffled(...requestMembers, trace), value, (members, old) => {
      const frame = `{${members.join(',')}}`;
      expect(relay(frame.replace('OURS', () => old)).replace(OUR_TRACE, 'OURS')).toBe(frame);
    }),
    SEEDED,
  );
});

test('a repeated trace becomes one, since Codex drops a request that has two', () => {
  expect(relay('{"trace":null,"id":1,"trace":{},"method":"x","trace":7}').replace(OUR_TRACE, 'OURS')).toBe(
    '{"id":1,"method":"x","trace":OURS}',
  );
});

test.each([
  '{"method":"initialized"}',
  '{"id":0,"result":{"method":"x"}}',
  '[{"id":1,"method":"x"}]',
  '{"id":1,"method":"x"',
  '{"id":1,"method":"x"} trailing',
  '{"id":1,"method":7}',
  '\xef\xbb\xbf{"id":1,"method":"x"}',
  '\r\n',
  ...['1.5', '2.0', '1e3', 'null', 'true', '[1]', '9223372036854775808', '-9223372036854775809'].map(
    (bad) => `{"id":${bad},"method":"x"}`,
  ),
])('%j is no request and passes untouched', (frame) => {
  const session = bareTap();
  expect(session.tap.fromClient(Buffer.from(frame, 'latin1')).toString('latin1')).toBe(frame);
  expect(session.eventsOfType('request')).toEqual([]);
});

test('a request with bytes changed at random is either untouched or the same JSON with a trace', () => {
  const edits = fc.array(fc.tuple(fc.nat(), fc.oneof(fc.nat(255), fc.constantFrom(...Buffer.from('"\\{}[],: ')))), {
    maxLength: 3,
  });
  fc.assert(
    fc.property(shuffled(...requestMembers), edits, (members, changes) => {
      const frame = Buffer.from(`{${members.join(',')}}`, 'latin1');
      for (const [at, byte] of changes) frame[at % frame.length] = byte;
      const sent = bareTap().tap.fromClient(frame);
      if (sent.equals(frame)) return;
      expect(JSON.parse(`${sent}`)).toEqual({ ...JSON.parse(`${frame}`), trace: { traceparent: expect.any(String) } });
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

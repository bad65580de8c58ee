import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readRecording } from '../../test/support/recordings.ts';
import { classifyLogLine, classifyLogMessage } from './log-lines.ts';

const OVERLOAD = 'dropping overload response for connection ConnectionId(0): outbound queue is full';

test.each([
  [OVERLOAD, 'queue-full'],
  [`app_server.request{otel.name="turn/start"}:send: ${OVERLOAD}`, 'queue-full'],
  ['outgoing queue is full', 'queue-full'],
  ['websocket control queue full while replying to ping; closing connection', 'queue-full'],
  ['failed to queue server notification to clients', 'queue-full'],
  ['thread_created receiver lagged; skipping resync', 'queue-full'],
  ['dropping in-process server notification (queue full)', 'queue-full'],
  ['disconnecting slow connection after outbound queue filled: ConnectionId(1)', 'slow-client'],
  ['dropping message for disconnected connection: ConnectionId(1)', 'slow-client'],
  ['timed out waiting for connection RPCs to drain', 'drain-timeout'],
  ['dropping turn-scoped item', undefined],
  ['dropping unsupported binary websocket message', undefined],
  ['command "grep outgoing queue is full" failed', undefined],
])('%s is %s in every format', (message, kind) => {
  const target = 'codex_app_server::transport';
  expect(classifyLogMessage(message)?.kind).toBe(kind);
  expect(classifyLogLine(`2027-01-03T04:15:26Z  WARN ${target}: ${message}\r`)?.kind).toBe(kind);
  expect(
    classifyLogLine(`\x1b[2m2027-01-03T04:15:26Z\x1b[0m \x1b[33m WARN\x1b[0m \x1b[2m${target}\x1b[0m: ${message}`)
      ?.kind,
  ).toBe(kind);
  expect(classifyLogLine(JSON.stringify({ level: 'WARN', fields: { message }, target }))?.kind).toBe(kind);
});

test('each of the 513 dropped requests of a real overload is counted', () => {
  const stderr = readRecording('transport/overload-stdio-0.177.4').filter(({ dir }) => dir === 'stderr');
  expect(stderr.filter(({ line }) => classifyLogLine(line)?.kind === 'queue-full')).toHaveLength(513);
});

test("a line that quotes an agent's work is no signal", () => {
  expect(
    classifyLogLine('2027-01-03T04:15:26Z ERROR codex_core::tools::router: error=outgoing queue is full'),
  ).toBeNull();
  expect(classifyLogLine('2027-01-03T04:15:26Z DEBUG codex_otel: outgoing queue is full')).toBeNull();
});

test('no line makes it throw or repeat the line', () => {
  const part = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.json(),
    fc.constantFrom(' WARN ', '\x1b[', '{', 'a{b}:', OVERLOAD),
  );
  fc.assert(
    fc.property(fc.array(part), (parts) => !classifyLogLine(`${parts.join('')}CANARY`)?.detail.includes('CANARY')),
    { seed: 1, numRuns: 1000 },
  );
});

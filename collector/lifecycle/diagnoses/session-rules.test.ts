import { expect, test } from 'vitest';
import { MINUTE, playback, played, SECOND, shortOf, upTo } from '../../../test/support/playback.ts';

const request = (id, method, intent, threadId?) => ({
  type: 'request',
  id,
  method,
  intent,
  threadId,
  trace: { traceId: 'a'.repeat(32), spanId: id.padStart(16, 'b'), flags: 1 },
});

test('thread/start requests that pile up behind a hung MCP server show on the session', () => {
  const run = played('0.177.4/mcp-required-hang', upTo('thread/start'));
  run.send([request('2', 'thread/start', 'open-thread'), request('3', 'thread/start', 'open-thread')]);
  run.wait(31 * SECOND);
  expect(run.session().diagnosis).toMatchObject({
    code: 'requests-unanswered',
    level: 'stuck',
    message: expect.stringMatching(/3 thread\/start requests.*MCP server/),
  });
  run.send(['1', '2', '3'].map((id) => ({ type: 'response', id, error: { code: -32603 } })));
  expect(run.session()).toMatchObject({ diagnosis: null, signals: [] });
});

test('a second turn/interrupt that is never answered is a notice with its reason', () => {
  const run = played('0.177.4/interrupt-streaming', shortOf('exit'));
  run.send([request('9', 'turn/interrupt', 'interrupt', run.turn().threadId)]);
  run.wait(31 * SECOND);
  expect(run.session().diagnosis).toMatchObject({ level: 'notice', cause: expect.stringContaining('turn/interrupt') });
  expect(run.signals()).toMatchObject([
    { kind: 'unanswered-request', detail: expect.stringContaining('already ended') },
  ]);
});

test("a refused turn/start quotes Codex's reason at once, until a turn starts", () => {
  const run = played('0.177.4/bad-requests', upTo('invalid type'));
  expect(run.session().diagnosis).toMatchObject({
    code: 'turn-refused',
    message: expect.stringContaining('expected a string'),
  });
  run.wait(MINUTE);
  expect(run.turns()).toEqual([]);
  run.send([request('8', 'turn/start', 'prompt', 'thread'), { type: 'response', id: '8', turnId: 'turn' }]);
  expect(run.session().diagnosis).toBeNull();
});

test('a server that exits 1 before answering initialize has its stderr quoted, for an hour', () => {
  const stderr = { t: 50, dir: 'stderr', line: 'Error: config.toml:3: unknown field `modle`' };
  const run = played('0.177.4/handshake', (records) => [
    records[0],
    stderr,
    { t: 60, dir: 'exit', code: 1, signal: null },
  ]);
  expect(run.session().diagnosis).toMatchObject({
    code: 'server-failed',
    cause: 'Codex exited with code 1 before it answered initialize.',
    quote: expect.stringContaining('unknown field'),
  });
  run.wait(61 * MINUTE);
  expect(run.session().diagnosis).toBeNull();
  expect(run.world().sessions.size).toBe(0);
});

test.each([
  { exitCode: 0 },
  { signal: 'SIGINT' },
  { exitCode: 143 },
  { signal: 'SIGKILL', forwardedSignal: 'SIGTERM' },
])('an idle server that ends with %o has not failed', (ending) => {
  const run = played('0.177.4/plain-answer', shortOf('exit'));
  run.send([{ type: 'closed', ...ending }]);
  expect(run.session().diagnosis).toBeNull();
});

test('a question outside any turn needs a person until it is answered', () => {
  const run = playback();
  run.send([{ type: 'ask', id: '0', method: 'mcpServer/elicitation/request', kind: 'input', threadId: 'thread' }]);
  expect(run.session().diagnosis).toMatchObject({ code: 'awaiting-input', level: 'needs-you' });
  run.send([{ type: 'answer', id: '0', outcome: 'valid' }]);
  expect(run.session().diagnosis).toBeNull();
});

test('a watched thread shows since when it waits', () => {
  const run = playback({ mode: 'watch' });
  const status = (waitingOn) => [{ type: 'thread-status', threadId: 'thread', status: 'active', waitingOn }];
  const sinceMs = run.nowMs();
  run.send(status('approval'));
  run.wait(MINUTE);
  run.send(status('approval'));
  expect(run.thread('thread')).toMatchObject({ isStatusOnly: true, diagnosis: { code: 'awaiting-approval', sinceMs } });
  run.send(status(undefined));
  expect(run.thread('thread').diagnosis).toBeNull();
});

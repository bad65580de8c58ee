import { once } from 'node:events';
import { connect } from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { until } from '../support/until.ts';
import { wholeTurn } from './history.ts';
import { bearer, rawRequest } from './raw-request.ts';

const HOUR_MS = 3_600_000;
/** Node aborts past this, which fails whatever the test asks next. */
const startCapped = () => startCollector({ env: { NODE_OPTIONS: '--max-old-space-size=192' } });
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const repeated = (json, count) => `[${`${json},`.repeat(count - 1)}${json}]`;

async function expectHealthy(collector) {
  await collector.send(fakeTap().batch(wholeTurn(Date.now(), { threadId: 'bystander' })));
  expect((await collector.turns('threadId=bystander'))[0]).toMatchObject({ status: 'completed' });
  expect(collector.process.output.stderr).toBe('');
}

async function sendInBatches(collector, events) {
  const tap = fakeTap();
  for (let from = 0; from < events.length; from += LIMITS.eventsPerBatch)
    await collector.send(tap.batch(events.slice(from, from + LIMITS.eventsPerBatch)));
  return tap.session.id;
}

/** A connection that has sent `text`, and reads nothing. */
async function stalledClient({ url }, text) {
  const socket = connect(Number(new URL(url).port), '127.0.0.1').on('error', () => {});
  onTestFinished(() => void socket.destroy());
  await new Promise((resolve) => socket.write(text, resolve));
  return socket;
}
const head = (line, token, more = '') =>
  `${line} HTTP/1.1\r\nhost: localhost\r\nauthorization: Bearer ${token}\r\n${more}\r\n`;

test('a body past a limit is refused by name, and the worst within them does no harm', async () => {
  const collector = await startCapped();
  const tooLong = Buffer.alloc(LIMITS.bodyBytes + 1, ' ');
  const most = LIMITS.jsonValues - 100;
  const inBatch = (events) => JSON.stringify(fakeTap().batch([])).replace('[]', events);
  const cases = [
    [413, '16 MiB', tooLong],
    [413, '16 MiB', tooLong, { 'transfer-encoding': 'chunked' }],
    [413, '16 MiB', Buffer.concat(Array(100).fill(gzipSync(tooLong))), { 'content-encoding': 'gzip' }],
    [413, 'nesting', '['.repeat(LIMITS.bodyBytes)],
    [413, 'values', repeated('[]', 5e6)],
    [400, 'gzip', 'plain', { 'content-encoding': 'gzip' }],
    [400, ' at ', repeated('{}', most / 2)],
  ];
  const faultyThroughout = {
    '/v1/events': [
      inBatch(repeated('0', most)),
      inBatch(repeated('{"type":"request"}', most / 2)),
      inBatch(`[{"type":"server","atMs":1,"pids":${repeated('-1', most)}}]`),
    ],
    '/v1/traces': [`{"resourceSpans":${repeated('0', most)}}`],
  };
  for (const [path, faulty] of Object.entries(faultyThroughout)) {
    for (const [status, words, body, more] of [...cases, ...faulty.map((json) => [400, ' at ', json])]) {
      const headers = { ...bearer(collector.sendToken), 'content-type': 'application/json', ...more };
      expect(await rawRequest(collector.url, path, { headers, body })).toMatchObject({
        status,
        text: expect.stringContaining(words),
      });
    }
  }
  const { status } = await collector.request('/v1/events', { ...fakeTap().batch(), version: 2 }, collector.sendToken);
  expect(status, 'a newer tap must keep its batch').toBe(409);
  await expectHealthy(collector);
});

test('stalled uploads take a bounded amount of room, hold up no everyday batch, and give it back', async () => {
  const collector = await startCapped();
  const start = head('POST /v1/events', collector.sendToken, `content-length: ${LIMITS.bodyBytes}\r\n`);
  const sockets = [];
  for (let bytes = 0; bytes < LIMITS.arrivingBytes; bytes += LIMITS.bodyBytes)
    sockets.push(await stalledClient(collector, start + ' '.repeat(LIMITS.bodyBytes - 1)));
  const body = JSON.stringify(fakeTap().batch()).padEnd(1e6);
  const statusOfLarge = async () =>
    (await rawRequest(collector.url, '/v1/events', { headers: bearer(collector.sendToken), body })).status;

  await until(async () => (await statusOfLarge()) === 503);
  await expectHealthy(collector);
  for (const socket of sockets) socket.destroy();
  await until(async () => (await statusOfLarge()) === 200);
});

test('a turn past its limits is cut visibly, and so are open requests', async () => {
  const collector = await startCapped();
  const atMs = Date.now();
  const [long, wide] = [fakeTurn({ threadId: 'long' }), fakeTurn({ threadId: 'wide' })];
  const commands = times(LIMITS.spansPerTurn, (index) => [
    ...long.startCommand(atMs, 'ls', `${index}`),
    ...long.endCommand(atMs, 'ls', `${index}`),
  ]);
  await sendInBatches(collector, [...long.start(atMs), ...commands.flat(), ...long.end(atMs)]);
  const openCommands = times(LIMITS.openSpansPerTurn + 1, (index) => wide.startCommand(atMs, 'ls', `${index}`));
  await sendInBatches(collector, [...wide.start(atMs), ...openCommands.flat()]);
  const trace = { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), flags: 1 };
  const requests = times(LIMITS.openRequestsPerSession + 5, (id) => ({
    type: 'request',
    atMs,
    id: `${id}`,
    method: 'model/list',
    trace,
  }));
  const sessionId = await sendInBatches(collector, requests);

  expect(await collector.turns('threadId=long')).toMatchObject([
    { status: 'completed', spanCount: LIMITS.spansPerTurn, notes: [expect.stringContaining(`${LIMITS.spansPerTurn}`)] },
  ]);
  expect(await collector.turns('threadId=wide')).toMatchObject([{ notes: [expect.stringContaining('open at once')] }]);
  expect((await collector.api(`/api/sessions/${sessionId}`)).session).toMatchObject({
    openRequestCount: LIMITS.openRequestsPerSession,
    signals: [{ kind: 'tap-dropped', count: 5 }],
  });
  await expectHealthy(collector);
});

test('turns past the limit of one session are not followed, and the session says so', async () => {
  const collector = await startCapped();
  const start = (id) => ({ type: 'turn-started', atMs: Date.now(), threadId: `thread-${id}`, turnId: `turn-${id}` });
  await sendInBatches(collector, times(LIMITS.liveTurnsPerSession + 5, start));
  const { turns, sessions } = await collector.board();
  expect(turns).toHaveLength(LIMITS.liveTurnsPerSession);
  expect(sessions[0].signals).toMatchObject([{ kind: 'tap-dropped', count: 5 }]);
  await expectHealthy(collector);
});

test('a session past the limit waits for a place, while the others go on', async () => {
  const collector = await startCapped();
  const taps = times(LIMITS.openSessions, () => fakeTap());
  const posts = taps
    .map((tap) => JSON.stringify(tap.batch()))
    .map((json) => head('POST /v1/events', collector.sendToken, `content-length: ${json.length}\r\n`) + json);
  (await stalledClient(collector, posts.join(''))).resume();
  await until(async () => (await collector.board()).sessions.length === LIMITS.openSessions);

  const waiting = fakeTap().batch();
  await expect(collector.send(waiting)).rejects.toThrow(/409.*sessions are open/);
  await collector.send(taps[0].batch([{ type: 'closed', atMs: Date.now(), exitCode: 0 }]), waiting);
});

test('stalled viewers harm nobody, one too many is refused, and those that vanish give their places back', async () => {
  const collector = await startCapped();
  const watch = head('GET /api/live', collector.readToken);
  const statusOfViewer = async () =>
    (await rawRequest(collector.url, '/api/live', { method: 'GET', headers: bearer(collector.readToken) })).status;
  async function fillEveryPlace() {
    const sockets = await Promise.all(times(LIMITS.liveViewers, () => stalledClient(collector, watch)));
    const firstLines = await Promise.all(
      sockets.map((socket) => once(socket, 'readable').then(() => `${socket.read(12)}`)),
    );
    return { sockets, isFilled: firstLines.every((line) => line === 'HTTP/1.1 200') };
  }

  // Gone before the answer, gone with a second request waiting behind the first, and asking only for the head.
  for (const text of [watch, watch + watch, watch.replace('GET', 'HEAD')])
    for (const socket of await Promise.all(times(10, () => stalledClient(collector, text)))) socket.destroy();
  await until(async () => {
    const { sockets, isFilled } = await fillEveryPlace();
    if (!isFilled) for (const socket of sockets) socket.destroy();
    return isFilled;
  });
  expect(await statusOfViewer()).toBe(429);

  const prompt = 'x'.repeat(LIMITS.previewChars);
  for (let round = 0; round < 5; round++)
    await collector.send(fakeTap().batch(times(100, () => wholeTurn(Date.now(), { prompt })).flat()));
  await expectHealthy(collector);
});

test('a tap whose clock is hours off is neither stuck nor gone', async () => {
  const collector = await startCollector();
  const beforeMs = Date.now();
  for (const aheadMs of [-5 * HOUR_MS, 5 * HOUR_MS]) {
    const atMs = Date.now() + aheadMs;
    const batch = fakeTap({ startedAtMs: atMs }).batch(fakeTurn().start(atMs), atMs);
    await collector.api(`/v1/events?sentAtMs=${atMs}`, batch, collector.sendToken);
  }
  await collector.flush();
  const { sessions, turns, nowMs } = await collector.board();
  expect(sessions).toMatchObject(Array(2).fill({ ending: null, noContactSinceMs: null }));
  expect(turns).toMatchObject(Array(2).fill({ status: 'running', diagnosis: null }));
  expect(turns.filter(({ startedAtMs }) => startedAtMs < beforeMs || startedAtMs > nowMs)).toEqual([]);
});

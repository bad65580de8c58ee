// The proxy in front of a plain WebSocket server, which shows exactly what gets through.
import { once } from 'node:events';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { runTurnscope, throwawayHome } from '../support/collector.ts';
import { filesHolding, throwawayFolder, writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { spooledEvents } from '../tap/tapped.ts';
import { freeAddress, openSocket, startProxy } from './sockets.ts';

async function proxiedServer() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0, autoPong: false });
  server.on('headers', (lines) => lines.push('x-limit: 16'));
  await once(server, 'listening');
  onTestFinished(() => server.close());
  const home = throwawayHome();
  const proxy = await startProxy(
    { TURNSCOPE_HOME: home },
    `ws://127.0.0.1:${server.address().port}`,
    freeAddress('ws'),
  );
  async function connect(options?) {
    const [client, [far, request]] = await Promise.all([
      openSocket(`${proxy.address}/rpc`, options),
      once(server, 'connection'),
    ]);
    return { ...client, far, request };
  }
  return { server, home, proxy, connect };
}

async function passed(from, to, message, binary = false) {
  from.send(message, { binary });
  const [bytes, isBinary] = await once(to, 'message');
  expect(isBinary).toBe(binary);
  return `${bytes}`;
}

test("changes nothing but a request's trace, and passes on headers, pings and the close", async () => {
  const { server, proxy, connect } = await proxiedServer();
  await expect(openSocket(proxy.address, { origin: 'https://example.com' })).rejects.toThrow('403');
  expect(server.clients.size).toBe(0);
  const { socket, far, request, headers } = await connect({
    headers: { 'x-client': 'mine', 'x-codex-app-server-compression': 'zstd-stream-v1' },
    perMessageDeflate: true,
  });
  expect(request.url).toBe('/rpc');
  expect(Object.keys(request.headers).sort()).toEqual([
    'connection',
    'host',
    'sec-websocket-key',
    'sec-websocket-version',
    'upgrade',
    'x-client',
  ]);
  expect(headers['x-limit']).toBe('16');

  const traced = await passed(socket, far, '{ "id": 9007199254740993,\n"method": "model/list" }');
  expect(traced).toContain('"id": 9007199254740993,\n"method": "model/list"');
  expect(JSON.parse(traced).trace.traceparent).toMatch(/^00-[0-9a-f]{32}-[0-9a-f]{16}-0[13]$/);
  for (const message of ['', 'not JSON', '{"method":"initialized"}', '{ "id": 1, "result": "é\\u00e9" }\n']) {
    expect(await passed(socket, far, message)).toBe(message);
    expect(await passed(far, socket, message)).toBe(message);
  }
  expect(await passed(socket, far, '{"id":2,"method":"model/list"}', true)).toBe('{"id":2,"method":"model/list"}');

  far.on('ping', (data) => far.pong(`${data} yes`));
  socket.ping('there?');
  expect(`${(await once(socket, 'pong'))[0]}`).toBe('there? yes');
  socket.close(4001, 'bye');
  expect((await once(far, 'close')).map(String)).toEqual(['4001', 'bye']);
});

test('holds the server back while the client does not read, loses nothing, and says who closed first', async () => {
  const { home, proxy, connect } = await proxiedServer();
  const { socket, far, closed } = await connect();
  let received = 0;
  socket.on('message', () => received++).pause();
  const message = JSON.stringify({ method: 'padding', params: 'x'.repeat(1e6) });
  for (let sent = 0; sent < 60; sent++) far.send(message);
  far.send(message, () => far.terminate());
  const transportEvents = async () =>
    (await spooledEvents(home)).filter(({ type }) => ['backpressure', 'eof', 'closed'].includes(type));
  await until(() => existsSync(home) && filesHolding(home, '"isBlocked":true').length);
  expect(far.bufferedAmount).toBeGreaterThan(20e6);
  socket.resume();
  expect(await closed).toBe(1006);
  expect(received).toBe(61);
  proxy.child.kill('SIGTERM');
  expect(await proxy.exited).toEqual({ code: 0, signal: null });
  const events = await transportEvents();
  expect(events.slice(0, 2)).toMatchObject([{ isBlocked: true }, { isBlocked: false }]);
  expect(events.slice(-2)).toMatchObject([{ type: 'eof', side: 'server' }, { type: 'closed' }]);
});

test('its own socket is private, is taken over only from a dead proxy, and names a server that is away', async () => {
  const env = { TURNSCOPE_HOME: throwawayHome() };
  const to = freeAddress('unix');
  const first = await startProxy(env, to);
  const path = join(env.TURNSCOPE_HOME, 'proxy.sock');
  expect(first.address).toBe(`unix://${path}`);
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect((await runTurnscope(['proxy', '--to', to], env)).stderr).toContain('is in use');
  await expect(openSocket(first.address)).rejects.toThrow('502');
  await until(() => first.output.stderr.includes(`No app-server answers at ${to}`));

  first.child.kill('SIGKILL');
  await first.exited;
  const second = await startProxy(env, to);
  second.child.kill('SIGINT');
  await second.exited;
  expect(existsSync(path)).toBe(false);
});

test('never replaces a file that is not a socket', async () => {
  const folder = throwawayFolder();
  writeFiles(folder, { notes: 'mine' });
  const result = await runTurnscope(['proxy', '--to', freeAddress('unix'), '--listen', `unix://${folder}/notes`]);
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('is in use') });
  expect(readFileSync(join(folder, 'notes'), 'utf8')).toBe('mine');
});

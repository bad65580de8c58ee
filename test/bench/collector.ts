// The built collector, and load for it over loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { Agent, createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

export const built = (name) => fileURLToPath(new URL(`../../dist/${name}.js`, import.meta.url));

const scratch = mkdtempSync(join(tmpdir(), 'turnscope-bench-'));
const children = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 3 });
});

export const newFolder = () => mkdtempSync(join(scratch, 'run-'));

/** A process that ends with the benchmark at the latest. It inherits no settings. */
export function start([command, ...args], env = {}, stdio = ['pipe', 'pipe', 'ignore']) {
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env }, stdio });
  children.add(child);
  const closed = once(child, 'close').then(() => children.delete(child));
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal);
    return closed;
  };
  return { child, pid: child.pid, closed, kill };
}

const agent = new Agent({ keepAlive: true, maxFreeSockets: 2000 });

export async function call(url, headers = {}, body?) {
  const outgoing = request(url, {
    agent,
    method: body ? 'POST' : 'GET',
    headers: { 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(outgoing.end(body), 'response');
  const answer = await text(response);
  if (response.statusCode >= 300) throw new Error(`${url} answered ${response.statusCode}: ${answer}`);
  return answer;
}

/** Four senders share the sessions. Each sends one session's bodies in order, as a tap does. */
export async function sendAll(sessions, send) {
  const queue = sessions[Symbol.iterator]();
  const sender = async () => {
    for (let next = queue.next(); !next.done; next = queue.next()) for (const body of next.value) await send(body);
  };
  await Promise.all(Array.from({ length: 4 }, sender));
}

export async function startCollector({ home = newFolder(), env = {} } = {}) {
  const server = start(
    [process.execPath, built('turnscope'), 'serve', '--port', '0'],
    { TURNSCOPE_HOME: home, ...env },
    ['ignore', 'pipe', 'inherit'],
  );
  await once(server.child.stdout, 'data');
  const { url, readToken, sendToken } = JSON.parse(readFileSync(join(home, 'collector.json'), 'utf8'));
  return {
    ...server,
    home,
    url,
    readToken,
    get: (path) => call(url + path, { authorization: `Bearer ${readToken}` }),
    send: (body) => call(`${url}/v1/events`, { authorization: `Bearer ${sendToken}` }, body),
  };
}

/** An OTLP backend that takes everything and keeps nothing. */
export async function startSink() {
  const server = createServer((incoming, response) => incoming.resume().on('end', () => response.end('{}')));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

// Keeps a built collector busy with sessions that come and go, and prints what it holds each minute. Linux only.
// Usage: npx tsx test/faults/soak.ts [MINUTES]
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readCollectorFile } from '../../collector/home/collector-address.ts';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { TURNSCOPE_BIN } from '../support/paths.ts';

const SESSIONS = 200;
const TURNS_PER_SESSION = 3;
const MEAN_PAUSE_MS = 3000;
const minutes = Number(process.argv[2] ?? 20);
const endMs = Date.now() + minutes * 60_000;
const totals = { sessions: 0, turns: 0, exportedBytes: 0, liveBytes: 0 };

const backend = createServer((request, response) => {
  request.on('data', (chunk) => {
    totals.exportedBytes += chunk.length;
  });
  request.on('end', () => response.end());
});
await once(backend.listen(0, '127.0.0.1'), 'listening');

const folder = stateFolderAt(mkdtempSync(join(tmpdir(), 'turnscope-soak-')));
const collector = spawn(process.execPath, [TURNSCOPE_BIN, 'serve', '--port', '0'], {
  env: {
    TURNSCOPE_HOME: folder.root,
    // Short, so that the store reaches its steady size early in the run.
    TURNSCOPE_RETAIN_FOR: '5m',
    OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(backend.address() as AddressInfo).port}`,
  },
  stdio: ['ignore', 'pipe', 'inherit'],
});
process.on('exit', () => {
  collector.kill('SIGKILL');
  rmSync(folder.root, { recursive: true, force: true, maxRetries: 5 });
});
await once(collector.stdout, 'data');
const { url, readToken, sendToken } = readCollectorFile(folder);

async function call(path, token, body?) {
  const headers = { authorization: `Bearer ${token}` };
  const response = await fetch(url + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return response;
}

async function playSession() {
  const tap = fakeTap();
  async function soon(eventsAt) {
    await sleep(Math.random() * 2 * MEAN_PAUSE_MS);
    await (await call('/v1/events', sendToken, tap.batch(eventsAt(Date.now())))).text();
  }
  for (let index = 0; index < TURNS_PER_SESSION; index++) {
    const turn = fakeTurn({ threadId: `thread-${tap.session.id}`, prompt: `Fix case ${totals.turns++}.` });
    await soon(turn.start);
    await soon((atMs) => turn.askApproval(atMs, 'npm test'));
    await soon(turn.approve);
    await soon((atMs) => [...turn.endCommand(atMs, 'npm test'), ...turn.usage(atMs, { input: 900, output: 80 })]);
    await soon(turn.end);
  }
  await soon((atMs) => [
    { type: 'eof', atMs, side: 'client' },
    { type: 'closed', atMs, exitCode: 0 },
  ]);
  totals.sessions++;
}

async function keepPlaying() {
  while (Date.now() < endMs) await playSession();
}

async function watch() {
  for await (const chunk of (await call('/api/live', readToken)).body) totals.liveBytes += chunk.length;
}

const megabytes = (bytes) => (bytes / 1e6).toFixed(1);
const printRow = (cells) => console.log(cells.map((cell) => String(cell).padStart(11)).join(''));

async function printSample(minute) {
  const health = await (await call('/api/health', readToken)).json();
  const residentKiB = /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${collector.pid}/status`, 'utf8'))[1];
  printRow([
    minute,
    totals.sessions,
    totals.turns,
    megabytes(residentKiB * 1024),
    readdirSync(`/proc/${collector.pid}/fd`).length,
    megabytes(statSync(`${folder.storeFile}-wal`).size),
    megabytes(statSync(folder.storeFile).size),
    health.export.backlogSpans,
    megabytes(totals.exportedBytes),
    megabytes(totals.liveBytes),
  ]);
}

watch();
for (let index = 0; index < SESSIONS; index++) keepPlaying();
printRow(['minute', 'sessions', 'turns', 'RSS MB', 'handles', 'WAL MB', 'store MB', 'unsent', 'export MB', 'live MB']);
for (let minute = 1; minute <= minutes; minute++) {
  await sleep(60_000);
  await printSample(minute);
}
process.exit();

// Fills a collector with finished work.
import { randomBytes } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { startLocalServer } from '../support/local-server.ts';

export const DAY_MS = 86_400_000;

/** A turn that runs one command and takes 3 ms. */
export function wholeTurn(atMs, options = {}, command = 'npm test') {
  const turn = fakeTurn(options);
  return [
    ...turn.start(atMs),
    ...turn.startCommand(atMs + 1, command),
    ...turn.endCommand(atMs + 2, command),
    ...turn.end(atMs + 3),
  ];
}

export const closed = (atMs) => [
  { type: 'eof', atMs, side: 'client' },
  { type: 'closed', atMs, exitCode: 0 },
];

/** Words that never repeat, which is the most that the search index can be made to hold. */
const noise = () => randomBytes(150).toString('hex').replace(/.{12}/g, '$& ');

/** One closed session, with a turn every 10 ms from `fromMs`. */
export function pastSession(turns, fromMs) {
  const events = Array.from({ length: turns }, (_, index) =>
    wholeTurn(fromMs + 10 * index, { prompt: noise() }, noise()),
  );
  return fakeTap().batch([...events.flat(), ...closed(fromMs + 10 * turns)]);
}

/** With the write-ahead log. */
export const storeBytes = (home) =>
  readdirSync(home)
    .filter((name) => name.startsWith('turnscope.sqlite'))
    .reduce((sum, name) => sum + statSync(join(home, name)).size, 0);

/** Settings under which every span stays in the outbox. */
export async function exportThatIsDown() {
  const { url } = await startLocalServer((_request, response) => response.writeHead(503).end());
  return { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: url, OTEL_EXPORTER_OTLP_TIMEOUT: '100' };
}

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { closeSync, fstatSync, openSync } from 'node:fs';
import { devNull } from 'node:os';
import { finished, type Readable } from 'node:stream';
import { LIMITS } from '../../shared/limits.ts';
import { backpressureReporter } from './backpressure.ts';
import { type Child, exitAs } from './child.ts';
import { LineSplitter } from './line-splitter.ts';
import { MergedOutput } from './merged-output.ts';
import { type OpenSession, openSession } from './open-session.ts';
import { Outlet } from './outlet.ts';
import { withDescendants } from './processes.ts';
import { openTapHome } from './tap-home.ts';

type Server = ChildProcessWithoutNullStreams;

const MAX_LOG_LINE_BYTES = 64 * 1024;
/** Long enough to tell a pipe that closed because its process ended from one that outlives it, or the reverse. */
const SETTLE_MS = 100;
/** How long a client that signalled us to stop gets to read what is left. */
const SIGNALLED_FLUSH_MS = 1000;

const sleep = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));
const closed = (stream: Readable): Promise<void> => new Promise((resolve) => finished(stream, () => resolve()));
const isRunning = (server: Server): boolean => server.exitCode === null && server.signalCode === null;

export async function relayStdio(child: Child): Promise<never> {
  const server = child.process as Server;
  const home = openTapHome();
  process.on('uncaughtException', (error) => home.log('unexpected error', error));
  const session = openSession(home, 'stdio', () => withDescendants(server.pid as number));
  const stopReadingClient = relayToServer(server, session);
  const toClient = relayToClient(server, session);

  const ending = await child.ended;
  stopReadingClient();
  const outOfPatience = child.signalled.then(() => sleep(SIGNALLED_FLUSH_MS));
  await Promise.race([toClient.drained(), outOfPatience]);
  await Promise.all([Promise.race([toClient.flushed(), outOfPatience]), session.close(ending)]);
  return exitAs(ending);
}

/** Returns a function that stops it. */
function relayToServer(server: Server, { tap, queue }: OpenSession): () => void {
  const outlet = new Outlet(server.stdin, [process.stdin]);
  const lines = new LineSplitter(LIMITS.frameBytes, {
    // With its newline, which JSON takes for white space.
    line: (bytes, start, end) => outlet.write(tap.fromClient(bytes.subarray(start, end + 1))),
    oversize: (piece, isFirst) => {
      outlet.write(piece);
      if (isFirst) tap.oversizeFrame('client');
    },
  });
  const onEnd = (): void => {
    lines.end();
    server.stdin.end();
    queue.add({ type: 'eof', side: 'client' });
  };
  process.stdin.on('data', (chunk: Buffer) => lines.push(chunk));
  process.stdin.on('end', onEnd).on('error', onEnd);
  server.stdin.on('error', () => setImmediate(hangUp, 0));
  return () => process.stdin.off('end', onEnd).pause();
}

function relayToClient(
  server: Server,
  { tap, queue }: OpenSession,
): Record<'drained' | 'flushed', () => Promise<unknown>> {
  const isMerged = isSameFile(1, 2);
  const sources = isMerged ? [server.stdout, server.stderr] : [server.stdout];
  const stdout = new Outlet(process.stdout, sources, backpressureReporter(queue));
  const stderr = isMerged ? stdout : new Outlet(process.stderr, [server.stderr]);
  const merged = isMerged ? new MergedOutput((bytes) => stdout.write(bytes)) : undefined;
  const frames = new LineSplitter(LIMITS.frameBytes, {
    line: (bytes, start, end, hasNewline) => {
      // A server that dies in mid-line has not broken the protocol.
      if (hasNewline || bytes.at(-1) === '}'.charCodeAt(0)) tap.fromServer(bytes, start, end);
    },
    oversize: (_, isFirst) => isFirst && tap.oversizeFrame('server'),
  });
  const logLines = new LineSplitter(MAX_LOG_LINE_BYTES, {
    line: (bytes, start, end) => tap.fromStderr(bytes.toString('utf8', start, end)),
    oversize: () => {},
  });

  let chunks = 0;
  server.stdout.on('data', (chunk: Buffer) => {
    if (merged) merged.stdout(chunk);
    else stdout.write(chunk);
    chunks += 1;
    frames.push(chunk);
  });
  server.stderr.on('data', (chunk: Buffer) => {
    if (merged) merged.stderr(chunk);
    else stderr.write(chunk);
    logLines.push(chunk);
  });
  closed(server.stdout).then(async () => {
    frames.end();
    await sleep(SETTLE_MS);
    if (!isRunning(server) || !server.stdout.readableEnded) return;
    queue.add({ type: 'eof', side: 'server' });
    if (!isMerged) await stdout.flushed().then(() => hangUp(1));
  });
  const bothClosed = Promise.all([closed(server.stdout), closed(server.stderr)]);

  /** A process that the server left running may hold its pipes open for ever. */
  async function quiet(): Promise<void> {
    let seen: number;
    do {
      seen = chunks;
      await sleep(SETTLE_MS);
      // Timers run before reads, so after a stall the pipes have not had their turn yet.
      await new Promise(setImmediate);
    } while (seen !== chunks || stdout.isBlocked || stderr.isBlocked);
  }

  return {
    drained: () => Promise.race([bothClosed, quiet()]),
    flushed: () => {
      logLines.end();
      merged?.flush();
      return Promise.all([stdout.flushed(), stderr.flushed()]);
    },
  };
}

function isSameFile(fd: number, otherFd: number): boolean {
  const [a, b] = [fstatSync(fd, { bigint: true }), fstatSync(otherFd, { bigint: true })];
  return a.ino !== 0n && a.dev === b.dev && a.ino === b.ino;
}

/** Node never closes its standard streams, yet the client must see the server close one. */
function hangUp(fd: 0 | 1): void {
  closeSync(fd);
  // Or the next file or socket would get this number.
  openSync(devNull, 'r+');
}

// Plays both ends of a session through a real tap. The tap's "server" is a process that only relays its stdio to a
// socket here, so one clock drives the client and the server.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { createServer, type Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SampleSession } from './sample-sessions.ts';
import { cuesOf, type Direction } from './scene.ts';

const RELAY = `const socket = require('node:net').connect(process.argv[1]);
process.stdin.pipe(socket).on('error', () => {}).on('close', () => process.stdin.destroy()).pipe(process.stdout);`;
const REST_MS = 2500;

export type Stage = {
  /** The state folder of the demo's collector, which also takes the sockets. */
  home: string;
  /** `turnscope wrap --`, as a command line. */
  tapCommand: [string, ...string[]];
  signal: AbortSignal;
};

/** Plays the session again and again. Ends, with its processes gone, once `signal` aborts. */
export async function keepPlaying(session: SampleSession, stage: Stage): Promise<void> {
  try {
    for (;;) {
      await playOnce(session, stage);
      await sleep(REST_MS, undefined, { signal: stage.signal });
    }
  } catch (error) {
    if (!stage.signal.aborted) throw error;
  }
}

async function playOnce(session: SampleSession, { home, tapCommand, signal: stopSignal }: Stage): Promise<void> {
  const socketPath = join(process.platform === 'win32' ? '\\\\?\\pipe' : '', home, randomUUID().slice(0, 8));
  const listener = createServer().listen(socketPath);
  const [command, ...args] = tapCommand;
  const tap = spawn(command, [...args, process.execPath, '-e', RELAY, socketPath], {
    env: { TURNSCOPE_HOME: home, TURNSCOPE_SAMPLE: '1', TURNSCOPE_LABEL: session.label },
    stdio: ['pipe', 'pipe', 'ignore'],
    // Out of reach of the terminal's Ctrl-C: the demo closes its sessions in order, and they see EOF if it is killed.
    detached: true,
    windowsHide: true,
  });
  const exited = once(tap, 'exit');
  const died = new AbortController();
  tap.on('exit', (code, name) => died.abort(new Error(`A sample session ended early with ${name ?? code}.`)));
  const signal = AbortSignal.any([stopSignal, died.signal]);
  try {
    const [socket] = (await once(listener, 'connection', { signal })) as [Socket];
    await playScenes(session, { c2s: wire(tap.stdin, socket), s2c: wire(socket, tap.stdout) }, signal);
  } finally {
    listener.close();
    tap.stdin.end();
    await exited;
  }
}

async function playScenes(session: SampleSession, wires: Record<Direction, Wire>, signal: AbortSignal): Promise<void> {
  for (const [index, scene] of session.scenes.entries()) {
    let owedMs = 0;
    for (const { afterMs, direction, isHandshake, frame } of cuesOf(scene, session)) {
      if (index && isHandshake) continue;
      // A timer takes a millisecond at least, which would stretch a burst.
      owedMs += afterMs;
      if (owedMs >= 1) {
        await sleep(owedMs, undefined, { signal });
        owedMs = 0;
      }
      // On a busy machine a reply could otherwise overtake its request, and the tap would rightly object.
      await wires[direction === 'c2s' ? 's2c' : 'c2s'].delivered(signal);
      wires[direction].send(frame());
    }
    await sleep(REST_MS, undefined, { signal });
  }
  while (session.staysOpen) await sleep(60_000, undefined, { signal });
}

type Wire = { send(frame: string): void; delivered(signal: AbortSignal): Promise<void> };

function wire(from: Writable, to: Readable): Wire {
  const arrivals = new EventEmitter();
  let linesUnderWay = 0;
  // A broken pipe means that the tap has gone, which its exit reports.
  from.on('error', () => {});
  to.setEncoding('utf8').on('data', (text: string) => {
    linesUnderWay -= text.split('\n').length - 1;
    arrivals.emit('arrival');
  });
  return {
    send(frame) {
      linesUnderWay++;
      from.write(`${frame}\n`);
    },
    async delivered(signal) {
      while (linesUnderWay > 0) await once(arrivals, 'arrival', { signal });
    },
  };
}

// The built tap, with the test playing both the client and the server from a recording.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { throwawayFolder } from '../support/folders.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { launch } from '../support/processes.ts';
import { readRecording } from '../support/recordings.ts';

/** Says what is written to a named pipe, and repeats on stderr what it hears. Far lighter than a second Node. */
const SERVER = 'cat "$0" & exec cat >&2';
const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g;
const HANDSHAKE = /"method":"initialized?"|"userAgent":/;

/** A recording's frames with ids of their own, so that it can be played any number of times. */
export function freshTake(name: string, reword = (line: string) => line) {
  const ids = new Map<string, string>();
  const freshId = (id) => ids.get(id) ?? ids.set(id, randomUUID()).get(id);
  const frames = readRecording(name)
    .filter(({ dir }) => dir === 'c2s' || dir === 's2c')
    .map(({ dir, line }) => ({ dir, line: reword(line.replace(UUID, freshId)) }));
  const indexOf = (text) => frames.findIndex(({ line }) => line.includes(text));
  return {
    name,
    frames,
    ids: new Set(ids.values()),
    threadId: JSON.parse(frames[indexOf('"turn/start"')].line).params.threadId,
    /** The frames up to and with the first that holds `text`, and the rest. */
    splitAfter: (text) => [frames.slice(0, indexOf(text) + 1), frames.slice(indexOf(text) + 1)],
  };
}

/** `launcher` goes in front of the tap's command line. */
export async function startReplayingTap(env, launcher: string[] = []) {
  const pipe = join(throwawayFolder(), 'pipe');
  execFileSync('mkfifo', [pipe]);
  const { child, exited } = launch([...launcher, ...turnscopeCommand('wrap', '--', 'sh', '-c', SERVER, pipe)], { env });
  // For reading too, so that opening does not wait for the server.
  const server = await open(pipe, 'r+');
  exited.then(() => server.close());
  const arrivals = new EventEmitter();
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => chunk.includes('\n') && arrivals.emit('line'));
  let hasShakenHands = false;

  return {
    child,
    exited,
    /** Each frame is through the tap before the next is sent, so that no reply overtakes its request. */
    async play(frames, pauseMs = () => 1) {
      for (const { dir, line } of frames.filter(({ line }) => !hasShakenHands || !HANDSHAKE.test(line))) {
        const arrived = once(arrivals, 'line');
        await (dir === 'c2s' ? child.stdin : server).write(`${line}\n`);
        await arrived;
        await sleep(pauseMs());
      }
      hasShakenHands = true;
    },
    async close() {
      child.stdin.end();
      await server.close();
      return exited;
    },
  };
}

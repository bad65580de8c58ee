import { utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { stateFolderAt } from '../home/state-folder.ts';
import { destinationFolder, drainSpool, markFinished, sessionFolder, spoolBatch, spoolSize } from './spool.ts';
import { forgetSpooledBefore, forgetSpooledThreads } from './spool-forget.ts';

/** Above the largest process id that any system gives out. */
const GONE_PID = 2 ** 30;

function leave(folder, { id, pid = GONE_PID, startedAtMs = 1000, remoteUrl = undefined }, batches) {
  const session = sessionFolder(destinationFolder(folder, remoteUrl), { id, pid, startedAtMs });
  for (const [index, events] of batches.entries())
    spoolBatch(session, index + 1, JSON.stringify({ id, sequence: index + 1, events }));
  return session;
}

async function drained(folder) {
  const batches = [];
  await drainSpool(folder, async (json) => void batches.push(JSON.parse(json)));
  return batches;
}

test("hands over what was left, oldest first, and not a live tap's or a remote collector's", async () => {
  const folder = stateFolderAt(throwawayFolder());
  markFinished(leave(folder, { id: 'finished', pid: process.pid, startedAtMs: 2000 }, [[]]));
  leave(folder, { id: 'gone' }, Array(11).fill([]));
  utimesSync(leave(folder, { id: 'pid-reused', pid: process.pid, startedAtMs: 3000 }, [[]]), 0, 0);
  leave(folder, { id: 'live', pid: process.pid }, [[]]);
  leave(folder, { id: 'remote', remoteUrl: 'http://127.0.0.1:1' }, [[]]);
  const gone = Array.from({ length: 11 }, (_, index) => `gone ${index + 1}`);
  expect((await drained(folder)).map(({ id, sequence }) => `${id} ${sequence}`)).toEqual([
    ...gone,
    'finished 1',
    'pid-reused 1',
  ]);
  expect(spoolSize(folder).batches).toBe(2);
});

test('a rejected batch is kept, and holds up its own session only', async () => {
  const folder = stateFolderAt(throwawayFolder());
  leave(folder, { id: 'gone' }, [[], [], []]);
  leave(folder, { id: 'later', startedAtMs: 2000 }, [[]]);
  const failAtSecond = async (json) => {
    if (JSON.parse(json).sequence === 2) throw new Error('disk full');
  };
  await expect(drainSpool(folder, failAtSecond)).rejects.toThrow('disk full');
  expect((await drained(folder)).map(({ sequence }) => sequence)).toEqual([2, 3]);
});

const eventsIn = async (folder) => (await drained(folder)).map(({ id, events }) => [id, events]);

test('forgetting a thread takes a request with its reply and leaves no gap', async () => {
  const folder = stateFolderAt(throwawayFolder());
  const kept = { type: 'request', id: '2', threadId: 'b', atMs: 2 };
  leave(folder, { id: 'gone' }, [
    [{ type: 'request', id: '1', threadId: 'a', atMs: 1 }],
    [kept, { type: 'response', id: '1', atMs: 3 }],
  ]);
  forgetSpooledThreads(folder, new Set(['a']));
  expect(await eventsIn(folder)).toEqual([
    ['gone', []],
    ['gone', [kept]],
  ]);
});

test('forgetting a time takes whole sessions, and only the content of one that goes on', async () => {
  const folder = stateFolderAt(throwawayFolder());
  const request = (atMs) => ({ type: 'request', id: `${atMs}`, atMs, preview: 'text' });
  leave(folder, { id: 'over' }, [[request(1)], [{ type: 'closed', atMs: 2 }]]);
  leave(folder, { id: 'spans-it' }, [[request(1), request(3)]]);
  forgetSpooledBefore(folder, 3);
  expect(await eventsIn(folder)).toEqual([['spans-it', [{ type: 'request', id: '1', atMs: 1 }, request(3)]]]);
});

import { execFileSync } from 'node:child_process';
import {
  closeSync,
  mkdirSync,
  openSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { closeDatabase, openDatabase } from '../../collector/store/database.ts';
import { destinationFolder, sessionFolder, spoolBatch, spoolSize } from '../../collector/tap/spool.ts';
import { fakeTap } from '../support/batches.ts';
import { runTurnscope, startCollector, throwawayHome } from '../support/collector.ts';
import { needProgram } from '../support/programs.ts';
import { until } from '../support/until.ts';
import { closed, pastSession, wholeTurn } from './history.ts';
import { freshTake, startReplayingTap } from './replaying-tap.ts';

const PAGE_BYTES = 4096;

function emptyStore() {
  const folder = stateFolderAt(throwawayHome());
  mkdirSync(folder.root);
  closeDatabase(openDatabase(folder.storeFile));
  return folder;
}

function withSql(file, sql) {
  const database = new DatabaseSync(file);
  database.exec(sql);
  closeDatabase(database);
}

function scribble(file, fromByte, bytes) {
  const descriptor = openSync(file, 'r+');
  writeSync(descriptor, Buffer.alloc(bytes, 0xa5), 0, bytes, fromByte);
  closeSync(descriptor);
}

async function expectRefusal(home, words, port = '0') {
  const { code, stderr } = await runTurnscope(['serve', '--port', port], { TURNSCOPE_HOME: home });
  expect(code).toBeGreaterThan(0);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(words)]);
}

test.each([
  ['newer', (file) => withSql(file, 'PRAGMA user_version = 999'), /newer turnscope.*Upgrade/],
  ["another program's", (file) => withSql(file, 'PRAGMA application_id = 1'), /not a turnscope store/],
  ['no database', (file) => writeFileSync(file, 'notes\n'.repeat(1000)), /damaged.*move it away/],
  ['cut short', (file) => truncateSync(file, statSync(file).size / 2), /damaged/],
  ['damaged in its last page', (file) => scribble(file, statSync(file).size - PAGE_BYTES, PAGE_BYTES), /damaged/],
  [
    'damaged within a record',
    (file) => withSql(file, "INSERT INTO sessions VALUES ('a', 1, NULL, NULL, '{')"),
    /damaged/,
  ],
])('a store that is %s is named, and left as it was', async (_, spoil, words) => {
  const { root, storeFile } = emptyStore();
  spoil(storeFile);
  const before = readFileSync(storeFile);
  await expectRefusal(root, words);
  expect(readFileSync(storeFile).equals(before)).toBe(true);
});

test('a locked store, a folder in use and a port in use are each named, and nothing is harmed', async () => {
  const { root, storeFile } = emptyStore();
  const before = readFileSync(storeFile);
  const running = await startCollector();
  await expectRefusal(running.home, new RegExp(`already running.*${running.url}`));
  await expectRefusal(root, /in use.*--port/, new URL(running.url).port);

  const holder = new DatabaseSync(storeFile);
  holder.exec('BEGIN IMMEDIATE');
  await expectRefusal(root, /locked by another program/);
  holder.close();
  expect(readFileSync(storeFile).equals(before)).toBe(true);
  expect((await running.cli('turns')).code).toBe(0);
});

test('a store that is damaged under a running collector is named, and taps keep their events', async () => {
  const collector = await startCollector();
  await collector.send(pastSession(200, Date.now() - 60_000));
  await collector.kill('SIGTERM');
  await collector.restart();
  const { storeFile } = stateFolderAt(collector.home);
  scribble(storeFile, PAGE_BYTES, statSync(storeFile).size - PAGE_BYTES);

  await expect(collector.turns('limit=200')).rejects.toThrow(/503.*turnscope\.sqlite is damaged/);
  await expect(collector.send(pastSession(1, Date.now()))).rejects.toThrow('503');
  await until(() => collector.process.output.stderr.includes('malformed'));
  expect((await collector.cli('turns', '--limit', '200')).stderr).toContain('is damaged');
  expect(await collector.kill('SIGTERM')).toEqual({ code: 0, signal: null });
});

test('with no room on disk, reads go on and taps keep their events; with room again, nothing is missing', async (context) => {
  context.skip(process.platform !== 'linux', 'needs prlimit');
  const collector = await startCollector();
  const limitFiles = (bytes) =>
    execFileSync(needProgram(context, 'prlimit'), [`--pid=${collector.process.child.pid}`, `--fsize=${bytes}:`]);
  await collector.send(pastSession(3, Date.now() - 60_000));

  limitFiles(1);
  const refused = pastSession(2, Date.now() - 30_000);
  await expect(collector.send(refused)).rejects.toThrow(/503.*cannot be written/);
  const tap = await startReplayingTap(collector.env);
  await tap.play(freshTake('0.177.4/plain-answer').frames);
  expect(await tap.close()).toEqual({ code: 0, signal: null });
  expect(await collector.turns('sort=duration')).toHaveLength(3);
  expect((await collector.board()).health.storeError).toEqual(expect.any(String));

  limitFiles('unlimited');
  await until(async () => (await collector.board()).health.storeError === null);
  await collector.send(refused);
  await collector.flush();
  await collector.restart();
  expect(await collector.turns()).toMatchObject(Array(6).fill({ status: 'completed', notes: [] }));
  expect(await collector.api('/api/signals')).toEqual([]);
});

test("a damaged spool file, or a newer tap's, holds up no other session", async () => {
  const folder = emptyStore();
  const atMs = Date.now() - 1000;
  const leave = (startedAtMs, ...jsonsOf) => {
    const tap = fakeTap({ startedAtMs, pid: 2 ** 30 });
    const session = sessionFolder(destinationFolder(folder), tap.session);
    for (const [index, jsonOf] of jsonsOf.entries())
      spoolBatch(session, index + 1, jsonOf(tap.batch([...wholeTurn(atMs), ...(index ? closed(atMs + 5) : [])])));
  };
  leave(atMs - 2, (batch) => JSON.stringify({ ...batch, version: 2 }));
  leave(atMs - 1, (batch) => JSON.stringify(batch).slice(0, 100), JSON.stringify);

  const collector = await startCollector({ home: folder.root });
  await until(() => collector.process.output.stderr.includes('Upgrade this collector'));
  expect(await collector.turns()).toMatchObject([{ status: 'completed' }]);
  expect(await collector.api('/api/signals')).toMatchObject([{ kind: 'tap-dropped', count: 1 }]);
  expect(spoolSize(folder).batches).toBe(1);
});

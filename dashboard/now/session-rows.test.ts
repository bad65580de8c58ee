import { expect, test } from 'vitest';
import { indexBoard } from '../live/board.ts';
import { heldUpBy } from './entries.ts';
import { sessionRows } from './session-rows.ts';

const session = (id, startedAtMs, rest) => ({ id, startedAtMs, endedAtMs: null, ...rest });
const thread = (id, rest) => ({ id, sessionId: 'a', parentThreadId: null, status: 'active', ...rest });
const keys = (sessions, threads, filter = '') =>
  sessionRows(indexBoard({ sessions, threads, turns: [] }), filter).map(({ key }) => key.trim());

test('live sessions come oldest first, with sub-agents under their parents and no housekeeping', () => {
  const sessions = [session('b', 2), session('a', 1), session('ended', 0, { endedAtMs: 5 })];
  const threads = [thread('3', { parentThreadId: '1' }), thread('2'), thread('1'), thread('4', { isInternal: true })];
  expect(keys(sessions, threads)).toEqual(['a 1', 'a 3', 'a 2', 'b']);
});

test('of many idle threads, the three latest show', () => {
  const threads = [5, 1, 4, 2, 3].map((statusSinceMs, id) =>
    thread(`${id}`, { status: 'idle', statusSinceMs, turnCount: 1 }),
  );
  expect(keys([session('a', 1)], threads)).toEqual(['a 0', 'a 2', 'a 4']);
});

test('a thread that has had no turn shows only when its session has nothing else', () => {
  const unused = thread('1', { status: 'idle', turnCount: 0 });
  expect(keys([session('a', 1)], [unused])).toEqual(['a 1']);
  expect(keys([session('a', 1)], [unused, thread('2')])).toEqual(['a 2']);
});

test('a filter needs each of its words, in any field and case', () => {
  const threads = [thread('1', { project: 'Cart' }), thread('2', { project: 'docs' })];
  expect(keys([session('a', 1, { host: 'devbox' })], threads, ' cart  DEV')).toEqual(['a 1']);
});

test('a sub-agent holds up the topmost turn that waits because of it, and no turn that does not', () => {
  const waiting = { causeTurnId: 'leaf' };
  const leaf = { id: 'leaf', parentTurnId: 'middle', diagnosis: {} };
  const middle = { id: 'middle', parentTurnId: 'top', diagnosis: waiting };
  const turns = (top) => new Map([leaf, middle, top].map((turn) => [turn.id, turn]));
  expect(heldUpBy(leaf, turns({ id: 'top', diagnosis: waiting })).id).toBe('top');
  expect(heldUpBy(leaf, turns({ id: 'top', diagnosis: null })).id).toBe('middle');
});

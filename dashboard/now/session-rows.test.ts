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

test('the latest idle thread shows only when none is busy, but a filter finds any', () => {
  const idle = [1, 3, 2].map((statusSinceMs, id) => thread(`t${id}`, { status: 'idle', statusSinceMs }));
  expect(keys([session('a', 1)], idle)).toEqual(['a t1']);
  expect(keys([session('a', 1)], [...idle, thread('busy')])).toEqual(['a busy']);
  expect(keys([session('a', 1)], idle, 't2')).toEqual(['a t2']);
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

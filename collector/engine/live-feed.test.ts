import { expect, test } from 'vitest';
import { createLiveFeed } from './live-feed.ts';

const turn = (id, status = 'running') => ({ view: { id, status }, spanSerial: 0, markers: [] });
const boardOf = (...turns) => ({
  nowMs: 1,
  sessions: [],
  threads: [],
  turns: turns.map(({ view }) => view),
  health: {},
});
const changed = (...turns) => ({ sessions: [], threads: [], turns });

test('a viewer gets a snapshot, then only what changed, and a turn that is off the board as removed', () => {
  const feed = createLiveFeed();
  const [quiet, busy] = [turn('quiet'), turn('busy')];
  expect(feed.next(boardOf(quiet, busy)).event).toBe('snapshot');
  expect(feed.next(boardOf(quiet, busy)).isEmpty).toBe(true);

  busy.spanSerial++;
  feed.note(changed(busy, turn('brief', 'completed')));
  const { turns, removed } = JSON.parse(feed.next(boardOf(quiet, busy)).data);
  expect([turns.map(({ id }) => id), removed.turns]).toEqual([['busy', 'brief'], ['brief']]);
  expect(JSON.parse(feed.next(boardOf(busy)).data).removed.turns).toEqual(['quiet']);
});

test('a viewer that has fallen far behind gets a new snapshot', () => {
  const feed = createLiveFeed();
  feed.next(boardOf());
  feed.note(changed(...Array.from({ length: 6000 }, (_, index) => turn(`turn-${index}`))));
  expect(feed.next(boardOf())).toMatchObject({ event: 'snapshot', data: expect.stringContaining('"turns":[]') });
});

import { expect, test } from 'vitest';
import { wholeTurn } from '../../test/faults/history.ts';
import { fakeTurn } from '../../test/support/batches.ts';
import { playback, START_MS } from '../../test/support/playback.ts';
import { applyRetentionStep } from './retention.ts';

test('a store that cannot get below its limit is emptied in small steps, and then left alone', () => {
  const run = playback();
  const finished = Array.from({ length: 350 }, (_, index) => wholeTurn(START_MS + 10 * index));
  run.send([...fakeTurn().start(START_MS), ...finished.flat()]);

  for (let steps = 0, turns = 351; applyRetentionStep(run.database, 0, 1); steps++) {
    expect(turns - run.turns().length).toBeLessThanOrEqual(100);
    turns = run.turns().length;
    expect(steps).toBeLessThan(400);
  }
  expect(run.turns()).toMatchObject([{ status: 'running' }]);

  const changes = () => run.database.prepare('SELECT total_changes() AS count').get().count;
  const before = changes();
  expect(applyRetentionStep(run.database, 0, 1)).toBe(false);
  expect(changes()).toBe(before);
});

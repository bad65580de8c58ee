import { expect, test } from 'vitest';
import { played } from '../../test/support/playback.ts';
import { readSpansOfTurn } from '../store/turns.ts';
import { mergeNativeSpans } from './measured-calls.ts';
import { findTurn } from './world.ts';

test('a measured call within a poll moves from tool time to model time, once', () => {
  const run = played('hard-cases/polled-build');
  const { id, time } = run.turn();
  const { startMs, endMs } = run.spans(run.turn()).find(({ purpose }) => purpose === 'poll');
  // The script's call that begins this poll takes 1 s.
  const natives = [
    { role: 'attempt', id: 'a'.repeat(16), parentId: 'c'.repeat(16), turnId: id, startMs, endMs },
    { role: 'stream', id: 'b'.repeat(16), parentId: 'a'.repeat(16), startMs, endMs: startMs + 1000 },
  ];
  for (const _time of [1, 2]) {
    mergeNativeSpans(run.world(), findTurn(run.world(), id), readSpansOfTurn(run.database, id), natives);
    run.commit();
  }
  expect(run.turn()).toMatchObject({
    modelTime: 'inferred',
    time: { ...time, toolMs: time.toolMs - 1000, modelMs: time.modelMs + 1000 },
  });
});

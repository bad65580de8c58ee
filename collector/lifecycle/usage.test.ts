import { expect, test } from 'vitest';
import { contextUse } from '../../shared/headroom.ts';
import { fakeTurn } from '../../test/support/batches.ts';
import { playback, played, START_MS, upTo } from '../../test/support/playback.ts';

function turnWith(model, ...calls) {
  const turn = fakeTurn({ model });
  return playback()
    .play([...turn.start(START_MS), ...calls.flatMap((tokens) => turn.usage(START_MS, tokens))])
    .turn();
}

test('cost is worked out per call, so two short calls are not priced as one long one', () => {
  // gpt-5.5 per million tokens: $5 in, $0.50 cached and $30 out, and more for a call of over 272,000 tokens.
  const call = { input: 200_000, cachedInput: 100_000, output: 1000 };
  expect(turnWith('gpt-5.5', call, call).costUsd).toBeCloseTo(2 * (0.5 + 0.05 + 0.03));
});

test('an unknown model has tokens and no cost', () => {
  expect(turnWith('house-model', { input: 100, output: 10 })).toMatchObject({
    tokens: { input: 100, output: 10 },
    costUsd: null,
  });
});

test('a context-window error shows the window as full, and compaction frees it', () => {
  const useAt = (edit?) => {
    const run = played('0.177.4/context-window', edit);
    return contextUse(run.thread(run.turn().threadId));
  };
  expect(useAt(upTo('"willRetry"'))).toEqual({ percent: 100, isNearEnd: true });
  expect(useAt().isNearEnd).toBe(false);
});

test("a fork that compacts first is not charged for its origin's last call", () => {
  const turns = played('hard-cases/fork-then-compact').turns();
  expect(turns.map(({ tokens }) => tokens.input)).toEqual([9000, 2000]);
});

test('a turn keeps the model that it began with', () => {
  const turns = played('hard-cases/model-switch').turns();
  expect(turns.map(({ model }) => model)).toEqual(['gpt-5.5', 'gpt-5.4-mini', 'gpt-5.4-mini', 'gpt-5.4', 'gpt-5.4']);
});

test("usage that another subscriber's tap tells of first still counts", () => {
  const turn = fakeTurn();
  const [usage] = turn.usage(START_MS + 100, { input: 500 });
  const run = playback({ mode: 'socket' });
  run.wait(200);
  run.send([usage], { session: 'ahead' });
  run.send([...turn.start(START_MS), usage]);
  expect(run.turn().tokens.input).toBe(500);
});

test('a reroute changes the model of its own turn only', () => {
  const turn = fakeTurn({ model: 'gpt-5.5' });
  const run = playback().play(turn.start(START_MS));
  run.send([{ type: 'thread', threadId: turn.threadId, turnId: turn.turnId, model: 'gpt-5.2' }]);
  expect([run.turn().model, run.thread(turn.threadId).model]).toEqual(['gpt-5.2', 'gpt-5.5']);
});

import { expect, test } from 'vitest';
import { isMuted } from '../../shared/attention.ts';
import { fakeTurn } from '../../test/support/batches.ts';
import { playback, SECOND, START_MS } from '../../test/support/playback.ts';
import { mute } from './mute.ts';

test('a dismissal holds for its approval, and not for the trouble that follows', () => {
  const turn = fakeTurn();
  const asking = turn.askApproval(START_MS, 'make');
  const run = playback().play([...turn.start(START_MS), ...asking]);
  mute(run.world(), { subject: 'turn', id: turn.turnId }, run.nowMs());
  run.wait(SECOND);
  expect(isMuted(run.turn().diagnosis, run.nowMs())).toBe(true);
  run.send([{ type: 'answer', id: asking.at(-1).id, outcome: 'wrong-id-type' }]);
  expect(isMuted(run.turn().diagnosis, run.nowMs())).toBe(false);
});

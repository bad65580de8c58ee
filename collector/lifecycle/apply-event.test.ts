import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { fakeTurn } from '../../test/support/batches.ts';
import { playback, played, SECOND, START_MS, shortOf } from '../../test/support/playback.ts';

test('a thread past the limit is passed over as our own loss, and followed again once there is room', () => {
  const run = playback();
  const inTurn = (index) => ({ threadId: `thread-${index}`, turnId: `turn-${index}` });
  run.send(
    Array.from({ length: LIMITS.liveTurnsPerSession }, (_, index) => ({ type: 'turn-started', ...inTurn(index) })),
  );
  const extra = fakeTurn();
  run.send(extra.start(START_MS));
  expect(run.world().turns.size).toBe(LIMITS.liveTurnsPerSession);

  run.send([{ type: 'turn-completed', ...inTurn(0), status: 'completed' }, ...extra.startCommand(START_MS, 'make')]);
  expect(run.world().turns.get(extra.turnId).view.notes.join()).toContain('already running');
  expect([...run.everSignalled]).toEqual(['tap-dropped']);
});

test('a thread that only a refused request named does not stay on as idle', () => {
  const run = played('0.177.4/bad-requests', shortOf('exit'));
  run.wait(SECOND);
  expect(run.world().threads.size).toBe(0);
});

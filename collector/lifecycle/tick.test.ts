import { expect, test } from 'vitest';
import { fakeTurn } from '../../test/support/batches.ts';
import { MINUTE, playback, SECOND, START_MS } from '../../test/support/playback.ts';

const HOUR = 60 * MINUTE;

function started(options = {}) {
  const turn = fakeTurn();
  return { run: playback(options).play(turn.start(START_MS)), turn };
}

test("a night's sleep counts as waiting, but not as silence", () => {
  const { run, turn } = started();
  const other = fakeTurn();
  run.send([...turn.askApproval(START_MS, 'make'), ...other.start(START_MS)]);
  run.silence();
  run.sleep(8 * HOUR);
  run.wait(SECOND);
  run.send([{ type: 'woke' }]);
  run.wait(SECOND);
  expect(run.turn(0).time.waitingMs).toBe(8 * HOUR + 2 * SECOND);
  expect([...run.everDiagnosed]).toEqual(['awaiting-approval']);
  expect(run.session()).toMatchObject({ endedAtMs: null, noContactSinceMs: null });
});

test('a collector that was down draws no conclusion until it hears from the tap', () => {
  const { run, turn } = started();
  run.sleep(20 * MINUTE);
  run.restart();
  run.silence();
  run.wait(5 * SECOND);
  run.send(turn.end(START_MS + SECOND));
  expect(run.turn()).toMatchObject({ status: 'completed', durationMs: SECOND });
  expect([...run.everDiagnosed]).toEqual([]);
});

test('a quiet local tap has no contact, is never stuck for it, and comes back as it was', () => {
  const { run, turn } = started();
  run.silence();
  run.wait(2 * HOUR);
  expect(run.session()).toMatchObject({ endedAtMs: null, noContactSinceMs: START_MS });
  run.send([{ type: 'woke' }, ...turn.end(run.nowMs())]);
  expect(run.session().noContactSinceMs).toBeNull();
  expect([...run.everDiagnosed]).toEqual([]);
});

test("a remote tap ends after an hour of the collector's awake time, and can still come back", () => {
  const { run, turn } = started({ isLocal: false });
  run.silence();
  run.wait(59 * MINUTE);
  run.sleep(8 * HOUR);
  run.wait(30 * SECOND);
  expect(run.turn().status).toBe('running');
  run.wait(MINUTE);
  expect(run.turn()).toMatchObject({ status: 'lost', endedAtMs: START_MS });
  run.send(turn.end(run.nowMs()));
  expect(run.session().endedAtMs).toBeNull();
  expect(run.turn().status).toBe('completed');
});

test.each([
  [3 * HOUR, false],
  [-3 * HOUR, false],
  [-3 * HOUR, true],
])('a tap whose clock is %i ms ahead is shown on ours', (clockAheadMs, isLocal) => {
  const turn = fakeTurn();
  const run = playback({ isLocal });
  run.send(turn.start(START_MS), { clockAheadMs });
  run.silence();
  for (let beat = 0; beat < 5; beat++) {
    run.wait(10 * SECOND);
    run.send([], { clockAheadMs });
  }
  expect(run.turn()).toMatchObject({ startedAtMs: START_MS, durationMs: 50 * SECOND, diagnosis: null });
  expect(run.session()).toMatchObject({ startedAtMs: START_MS, noContactSinceMs: null });
});

test('nothing stays in memory once its session is over', () => {
  const { run, turn } = started();
  run.send([...turn.end(START_MS), { type: 'closed', exitCode: 0 }]);
  run.wait(SECOND);
  const { sessions, threads, turns } = run.world();
  expect([sessions.size, threads.size, turns.size]).toEqual([0, 0, 0]);
});

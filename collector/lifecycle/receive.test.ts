import { expect, test } from 'vitest';
import { fakeTurn } from '../../test/support/batches.ts';
import { MINUTE, playback, SECOND, START_MS } from '../../test/support/playback.ts';

test('a batch that is sent again counts once', () => {
  const run = playback();
  const anomaly = [{ type: 'anomaly', detail: 'a line that is not JSON', count: 1 }];
  run.send(anomaly);
  run.send(anomaly, { skip: -1 });
  expect(run.signals()).toMatchObject([{ count: 1 }]);
});

test('the silence after a batch means nothing while its tap has more to send', () => {
  const run = playback();
  run.sleep(20 * MINUTE);
  run.wait(SECOND);
  run.send(fakeTurn().start(START_MS), { delivery: { behind: true }, knownUntilMs: START_MS });
  run.wait(SECOND);
  expect([...run.everDiagnosed]).toEqual([]);
});

test('one delivery that was held up does not move the tap clock, but two that agree do', () => {
  const run = playback({ isLocal: false });
  const offsetMs = () => run.world().sessions.get('tap').clockOffsetMs;
  const late = { delivery: { sentAtMs: START_MS - MINUTE } };
  run.send([]);
  run.send([], late);
  expect(offsetMs()).toBe(0);
  run.send([], late);
  expect(offsetMs()).toBe(MINUTE);
});

import { describe, expect, test } from 'vitest';
import { near } from '../../test/support/near.ts';
import { MINUTE, optedOut, played, recordedEvents, upTo } from '../../test/support/playback.ts';

const withoutExit = (records) => records.filter(({ dir }) => dir !== 'exit');
const playedWithout = (name, ...methods) => played(name, (records) => optedOut(...methods)(withoutExit(records)));
const outcomesOf = (run) => run.turns().map(({ status, error }) => [status, error?.kind]);

describe.each([
  [['item/started']],
  [['item/completed']],
  [['item/started', 'item/completed']],
  [['turn/started']],
  [['turn/completed']],
  [['turn/started', 'turn/completed']],
  [['thread/status/changed']],
  [['thread/tokenUsage/updated']],
  [['serverRequest/resolved']],
  [['error']],
])('without %j', (methods) => {
  test.each(['coding-turn', 'approval-cancelled', 'model-error', 'review', 'compaction'])(
    '%s ends the same, raises nothing more and leaves memory',
    (scenario) => {
      const whole = played(`0.177.4/${scenario}`);
      const run = playedWithout(`0.177.4/${scenario}`, ...methods);
      run.wait(MINUTE);
      expect(outcomesOf(run)).toEqual(outcomesOf(whole));
      expect(run.everDiagnosed).toEqual(whole.everDiagnosed);
      expect([...run.everSignalled]).toEqual([]);
      expect(run.world().turns.size).toBe(0);
    },
  );
});

test("without item ends, a dev server's turn still has the model's time", () => {
  const { time, notes } = playedWithout('hard-cases/dev-server', 'item/completed').turn();
  expect(time).toMatchObject({ modelMs: near(9300, 600), toolMs: near(500, 50) });
  expect(notes.join()).toContain('opted out');
});

test('a turn whose end cannot be seen at all says so, and is never stuck', () => {
  const run = playedWithout('0.177.4/plain-answer', 'turn/completed', 'thread/status/changed');
  run.wait(20 * MINUTE);
  expect(run.turn()).toMatchObject({ diagnosis: { level: 'notice' }, notes: [expect.stringContaining('its end')] });
});

test('without serverRequest/resolved, the status ends a wait that this client did not answer', () => {
  const name = '0.177.4/approval-accepted';
  const run = played(name, (records) => upTo('requestApproval')(optedOut('serverRequest/resolved')(records)));
  const { threadId } = recordedEvents(name).find(({ type }) => type === 'ask');
  expect(run.turn().diagnosis.code).toBe('awaiting-approval');
  run.send([{ type: 'thread-status', threadId, status: 'active' }]);
  expect(run.turn().diagnosis).toBeNull();
});

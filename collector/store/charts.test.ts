import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fakeTurn } from '../../test/support/batches.ts';
import { MINUTE, playback, played, SECOND, START_MS } from '../../test/support/playback.ts';
import { readCharts } from './charts.ts';
import { inTransaction } from './database.ts';
import { deleteThreads } from './forget.ts';

const DAY = 1440 * MINUTE;
const LATER_MS = START_MS + 100 * DAY;

/** Turns over ten days, with lengths from milliseconds to hours. */
const TURNS = fc
  .sample(
    fc.record({
      offsetMs: fc.noBias(fc.nat(10 * DAY)),
      scale: fc.noBias(fc.nat(1700)),
      model: fc.constantFrom('a', 'b'),
    }),
    { seed: 7, numRuns: 1500 },
  )
  .map(({ offsetMs, scale, model }, index) => {
    const [startMs, durationMs] = [START_MS + offsetMs, Math.round(Math.exp(scale / 100))];
    return { threadId: `thread-${index}`, model, startMs, durationMs, endMs: startMs + durationMs };
  });

const run = playback();
for (const { threadId, model, startMs, endMs } of TURNS) {
  const turn = fakeTurn({ threadId, model });
  run.send([...turn.start(startMs), ...turn.end(endMs), { type: 'closed', atMs: endMs }], { session: threadId });
}

function expectPercentiles(percentiles, turns) {
  const sortedMs = turns.map(({ durationMs }) => durationMs).sort((a, b) => a - b);
  expect(percentiles?.count ?? 0).toBe(turns.length);
  for (const percent of turns.length > 0 ? [50, 95, 99] : []) {
    const exactMs = sortedMs[Math.ceil((percent * turns.length) / 100) - 1];
    expect(Math.abs(percentiles[`p${percent}Ms`] / exactMs - 1)).toBeLessThan(0.02);
  }
}

test('percentiles, counts and load match the turns for any range and group', () => {
  fc.assert(
    fc.property(fc.noBias(fc.nat(10 * DAY)), fc.noBias(fc.integer({ min: 1200, max: 2200 })), (offsetMs, scale) => {
      const query = { fromMs: START_MS + offsetMs, toMs: START_MS + offsetMs + Math.round(Math.exp(scale / 100)) };
      const { fromMs, toMs, stepMs, latency, load } = readCharts(run.database, query, [], LATER_MS);
      const endedIn = (startMs, lengthMs) =>
        TURNS.filter(({ endMs }) => endMs >= startMs && endMs < startMs + lengthMs);
      expectPercentiles(latency.turn[0]?.overall, endedIn(fromMs, toMs - fromMs));
      for (const [index, mean] of load.running.entries()) {
        const stepStartMs = fromMs + index * stepMs;
        const runningMs = TURNS.reduce(
          (sum, { startMs, endMs }) =>
            sum + Math.max(0, Math.min(endMs, stepStartMs + stepMs) - Math.max(startMs, stepStartMs)),
          0,
        );
        expect(mean).toBeCloseTo(runningMs / stepMs, 6);
        expectPercentiles(latency.turn[0]?.points[index], endedIn(stepStartMs, stepMs));
      }
      for (const { name, overall } of readCharts(run.database, { ...query, groupBy: 'model' }, [], LATER_MS).latency
        .turn) {
        expectPercentiles(
          overall,
          endedIn(fromMs, toMs - fromMs).filter(({ model }) => model === name),
        );
      }
    }),
    { seed: 11, numRuns: 40 },
  );
});

const HOUR_RANGE = { fromMs: START_MS, toMs: START_MS + 60 * MINUTE };

test("an approval is charted as a wait, and not as its tool's time", () => {
  const { latency } = readCharts(played('0.177.4/approval-overlap').database, HOUR_RANGE, [], LATER_MS);
  expect(latency.approvalWait[0].overall).toMatchObject({
    count: 2,
    p50Ms: expect.closeTo(1500, -2),
    p99Ms: expect.closeTo(3000, -2),
  });
  expect(latency.tool).toMatchObject([{ name: 'exec_command', overall: { count: 2 } }]);
  expect(latency.tool[0].overall.p99Ms).toBeLessThan(100);
  expect(latency.rpc.map(({ name }) => name).sort()).toEqual(['initialize', 'thread/start', 'turn/start']);
});

test('a turn that is still running counts in the step that is still passing', () => {
  const nowMs = START_MS + 45 * SECOND;
  const ongoing = [{ part: 'running', fromMs: START_MS - DAY, toMs: nowMs }];
  const { load } = readCharts(playback().database, HOUR_RANGE, ongoing, nowMs);
  expect(load.running.slice(0, 3)).toEqual([1, 1, 0]);
});

test('a forgotten turn leaves the charts, and its project with it', () => {
  const { database, turn } = played('0.177.4/command');
  inTransaction(database, () => deleteThreads(database, [turn().threadId]));
  const { latency, counts } = readCharts(database, { ...HOUR_RANGE, groupBy: 'project' }, [], LATER_MS);
  expect([latency.turn, latency.tool, counts.inputTokens]).toEqual([[], [], []]);
});

test('a turn that was lost and went on is charted once, as it really ended', () => {
  const turn = fakeTurn();
  const resumed = playback({ mode: 'socket' }).play([...turn.start(START_MS), { type: 'closed', atMs: START_MS }]);
  resumed.send(turn.end(START_MS + SECOND), { session: 'second' });
  const { counts } = readCharts(resumed.database, HOUR_RANGE, [], LATER_MS);
  expect([counts.turns[0].values[0], counts.failed]).toEqual([1, []]);
});

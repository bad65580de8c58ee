import { expect, test } from 'vitest';
import { nearestFilledStep, panelsOf, peakStep } from './panels.ts';

const point = { count: 9, p50Ms: 10, p95Ms: 20, p99Ms: 30 };
const series = (name) => ({ name, points: [null, point], overall: point });

function panels(turn, approvalWait = []) {
  const latency = { turn, firstOutput: [], approvalWait, tool: [], rpc: [] };
  const counts = { turns: [], failed: [], inputTokens: [], cachedInputTokens: [], outputTokens: [], signals: [] };
  return panelsOf({ latency, counts, load: { running: [], waiting: [] } }, 'p99');
}
const turnLines = (turn) => panels(turn)[0].lines;
const drawn = (lines) => Object.fromEntries(lines.map(({ name, values }) => [name, values]));

test('one series shows all three percentiles, with a gap where there was no sample', () => {
  expect(drawn(turnLines([series('all')]))).toEqual({ p50: [null, 10], p95: [null, 20], p99: [null, 30] });
});

test('groups show the chosen percentile, and keep their colours when their ranking changes', () => {
  const lines = turnLines([series('cart'), series('docs')]);
  expect(drawn(lines)).toEqual({ cart: [null, 30], docs: [null, 30] });
  expect(turnLines([series('docs'), series('cart')])).toEqual(lines.toReversed());
});

test('a group has the same colour in a chart that lacks other groups', () => {
  const [duration, , wait] = panels([series('cart'), series('docs')], [series('docs')]);
  expect(wait.lines[0].colour).toBe(duration.lines[1].colour);
});

test('a click near a lone sample lands on it', () => {
  const lines = [{ overall: point, values: [null, null, null, 0, null, null, null, null] }];
  expect(nearestFilledStep(lines, 5, 2)).toBe(3);
  expect(nearestFilledStep(lines, 7, 2)).toBe(7);
});

test('the peak is the highest point of any line, and counts of zero have none', () => {
  expect(peakStep([{ values: [1, 2, 0] }, { values: [0, 0, 3] }])).toBe(2);
  expect(peakStep([{ values: [0, 0] }])).toBeNull();
});

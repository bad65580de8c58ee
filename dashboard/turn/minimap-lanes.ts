import type { Stretch } from '../ui/strip-layout.ts';
import { partOf, type Row } from './rows.ts';
import { fractionAt, type TimeWindow } from './time-window.ts';

export const LANES = ['model', 'tool', 'waiting', 'error'] as const;
type Lane = (typeof LANES)[number];

const CELLS = 500;

function runsOf(changes: Int32Array): Stretch[] {
  const runs: Stretch[] = [];
  let openCount = 0;
  let runFrom = 0;
  changes.forEach((change, cell) => {
    const wasBusy = openCount > 0;
    if (!wasBusy) runFrom = cell;
    openCount += change;
    if (wasBusy && openCount <= 0) runs.push([runFrom / CELLS, cell / CELLS]);
  });
  return runs;
}

/** When each lane is busy, in a bounded number of stretches however many spans there are. */
export function laneStretches(rows: Row[], whole: TimeWindow): Stretch[][] {
  const changesByLane = new Map<Lane | 'other', Int32Array>(LANES.map((lane) => [lane, new Int32Array(CELLS + 1)]));
  function cover(lane: Lane | 'other', fromMs: number, toMs: number, count: number): void {
    const changes = changesByLane.get(lane);
    if (!changes) return;
    const first = Math.min(CELLS - 1, Math.floor(fractionAt(whole, fromMs) * CELLS));
    const afterLast = Math.min(CELLS, Math.max(first + 1, Math.round(fractionAt(whole, toMs) * CELLS)));
    changes[first] = (changes[first] ?? 0) + count;
    changes[afterLast] = (changes[afterLast] ?? 0) - count;
  }
  for (const { span, waits } of rows) {
    const endMs = span.backgroundAtMs ?? span.endMs ?? whole.toMs;
    cover(partOf(span), span.startMs, endMs, 1);
    if (waits) for (const wait of waits) cover('tool', wait.startMs, wait.endMs ?? whole.toMs, -1);
    if (span.outcome === 'failed') cover('error', span.startMs, endMs, 1);
  }
  return [...changesByLane.values()].map(runsOf);
}

import { expect, test } from 'vitest';
import { mergeDetail } from './merge-detail.ts';
import { laneStretches } from './minimap-lanes.ts';
import { buildRows, findRows, visibleRows } from './rows.ts';
import { measure } from './time-window.ts';

const span = (id, startMs, rest) => ({ id, kind: 'tool', name: 'exec_command', startMs, endMs: startMs + 10, ...rest });

function track(id, spans, { parentTurnId = null, parentSpanId = null, startedAtMs = 0, openSpans = [] } = {}) {
  const turn = { id, spanId: id, parentTurnId, startedAtMs, durationMs: 100, status: 'completed', prompt: id };
  return { turn, parentSpanId, spans, openSpans };
}

const outline = (rows) => rows.map(({ depth, span }) => '.'.repeat(depth) + span.id);

const FAMILY = [
  track('root', [span('last', 90), span('ask', 12, { parentId: 'run' }), span('run', 10), span('spawn', 30)]),
  track('child', [span('test', 45, { preview: 'NPM test' })], {
    parentTurnId: 'root',
    parentSpanId: 'spawn',
    startedAtMs: 40,
  }),
  track('loose', [], { parentTurnId: 'root', startedAtMs: 50 }),
];

test('spans nest under their parents, and sub-agents under the span that started them or else their parent turn', () => {
  expect(outline(buildRows(FAMILY))).toEqual([
    'root',
    '.run',
    '..ask',
    '.spawn',
    '..child',
    '...test',
    '.loose',
    '.last',
  ]);
});

test('a span whose parent has not come yet hangs from its turn', () => {
  expect(outline(buildRows([track('root', [span('ask', 5, { parentId: 'absent' })])]))).toEqual(['root', '.ask']);
});

test('a collapsed row hides all that is under it and nothing else', () => {
  const visible = visibleRows(buildRows(FAMILY), new Set(['spawn', 'child']));
  expect(outline(visible)).toEqual(['root', '.run', '..ask', '.spawn', '.loose', '.last']);
});

test('find ignores case and surrounding space', () => {
  expect(outline(findRows(buildRows(FAMILY), ' npm TEST '))).toEqual(['...test']);
  expect(findRows(buildRows(FAMILY), ' ')).toEqual([]);
});

test('a span that was open and is now stored shows once, ended', () => {
  const held = { tracks: [track('root', [span('a', 1)], { openSpans: [span('b', 20, { endMs: undefined })] })] };
  const rows = buildRows(mergeDetail(held, { tracks: [track('root', [span('b', 20)])] }).tracks);
  expect(rows.map(({ span }) => [span.id, span.endMs])).toEqual([
    ['root', 100],
    ['a', 11],
    ['b', 30],
  ]);
});

test('a dev server that outlives its turn does not stretch the axis', () => {
  const rows = buildRows([track('root', [span('server', 10, { backgroundAtMs: 20, endMs: 9_000_000 })])]);
  expect(measure(rows)).toEqual({ fromMs: 0, toMs: 100, isGrowing: false });
});

test('the minimap joins spans that touch, takes waits out of tool time, and marks failures', () => {
  const wait = span('ask', 50, { kind: 'wait', parentId: 'c', endMs: 58 });
  const spans = [span('a', 10), span('b', 20), span('c', 50), wait, span('d', 90, { outcome: 'failed' })];
  const [model, tool, waiting, error] = laneStretches(buildRows([track('root', spans)]), { fromMs: 0, toMs: 100 });
  expect(tool.join(' ')).toBe('0.1,0.3 0.58,0.6 0.9,1');
  expect([model, waiting, error]).toEqual([[], [[0.5, 0.58]], [[0.9, 1]]]);
});

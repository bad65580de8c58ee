import { expect, test } from 'vitest';
import { stretchesOf, stretchPath } from './strip-layout.ts';

test('the present activity fills the time after the timeline', () => {
  const timeline = [
    ['model', 100],
    ['tool', 200],
    ['model', 100],
  ];
  expect(stretchesOf({ timeline, activity: { part: 'waiting' }, durationMs: 1000 })).toEqual({
    model: [
      [0, 0.1],
      [0.3, 0.4],
    ],
    tool: [[0.1, 0.3]],
    waiting: [[0.4, 1]],
    other: [],
  });
});

test('a turn of no length draws nothing', () => {
  expect(stretchesOf({ timeline: [['other', 0]], activity: null, durationMs: 0 }).other).toEqual([]);
});

test('stretches become rectangles', () => expect(stretchPath([[0.25, 0.5]], 2, 8)).toBe('M250 2H500v8H250z'));

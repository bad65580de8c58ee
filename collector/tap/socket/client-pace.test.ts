import { expect, test } from 'vitest';
import { EventQueue } from '../event-queue.ts';
import { ClientPace } from './client-pace.ts';

function eventsAfter(blockedMs, flowingMs, quietMs = 0) {
  let nowMs = 0;
  const queue = new EventQueue(
    () => nowMs,
    () => {},
  );
  const pace = new ClientPace(queue);
  for (let round = 0; round < 100; round++) {
    pace.setBlocked(true);
    nowMs += blockedMs;
    pace.setBlocked(false);
    nowMs += flowingMs;
  }
  nowMs += quietMs;
  pace.finish();
  return queue.take();
}

test('a client that reads steadily but too slowly is reported when the connection ends', () => {
  expect(eventsAfter(40, 10)).toEqual([{ type: 'backpressure', isBlocked: false, sinceMs: 2000, atMs: 5000 }]);
});

test('one that mostly keeps up, or has long caught up, is not', () => {
  expect(eventsAfter(10, 40)).toEqual([]);
  expect(eventsAfter(900, 1, 5000)).toEqual([]);
});

test('half a second behind is enough, since Codex can fill its queue that soon', () => {
  expect(eventsAfter(5, 0)).toEqual([{ type: 'backpressure', isBlocked: false, sinceMs: 0, atMs: 500 }]);
});

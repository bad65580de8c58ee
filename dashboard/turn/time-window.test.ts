import fc from 'fast-check';
import { expect, test } from 'vitest';
import { axisEndMs, barIn, panned, readZoom, ticksIn, writeZoom, zoomed } from './time-window.ts';

const WHOLE = { fromMs: 1000, toMs: 11_000 };

test('zooming keeps the time under the pointer in place', () => {
  expect(zoomed(WHOLE, 2, 0.2)).toEqual({ fromMs: 2000, toMs: 7000 });
});

test('panning stops at the end without changing the length', () => {
  expect(writeZoom(panned({ fromMs: 6000, toMs: 10_000 }, 1), WHOLE)).toBe('6000-10000');
});

test('zooming out past the whole turn leaves no zoom in the address', () => {
  expect(writeZoom(zoomed(WHOLE, 0.5, 0.5), WHOLE)).toBe('');
});

test('whatever the address holds, the view lies within the turn and has a length', () => {
  const typed = fc.oneof(
    fc.string(),
    fc.tuple(fc.nat(20_000), fc.nat(20_000)).map((ends) => ends.join('-')),
  );
  const liesWithin = (text) => {
    const { fromMs, toMs } = readZoom(text, WHOLE);
    return WHOLE.fromMs <= fromMs && fromMs < toMs && toMs <= WHOLE.toMs;
  };
  fc.assert(fc.property(typed, liesWithin), { seed: 1 });
});

test('a bar is cut to the view', () => {
  expect(barIn(WHOLE, 0, 6000)).toEqual({ left: 0, width: 0.5 });
  expect(barIn(WHOLE, 8500, 99_000)).toEqual({ left: 0.75, width: 0.25 });
  expect(barIn(WHOLE, 12_000, 13_000)).toBeNull();
});

test('ticks are round offsets from the start of the turn', () => {
  expect(ticksIn({ fromMs: 21_000, toMs: 81_000 }, 1000, 4)).toEqual([30_000, 45_000, 60_000, 75_000]);
});

test('the axis of a running turn reaches past now, by less than a five-hundredth', () => {
  const endMs = axisEndMs({ fromMs: 0, toMs: 10, isGrowing: true }, 3_600_001);
  expect(endMs).toBeGreaterThanOrEqual(3_600_001);
  expect(endMs).toBeLessThan(3_607_201);
  expect(axisEndMs({ fromMs: 0, toMs: 10, isGrowing: false }, 3_600_001)).toBe(10);
});

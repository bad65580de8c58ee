import { signal } from '@preact/signals';
import { useRef } from 'preact/hooks';
import { holdRows, type SteadyRow } from './steady-rows.ts';

// A pointer that was left lying on a list must not keep news off the screen.
const AIMING_MS = 3000;

const isAiming = signal(false);
let timer: ReturnType<typeof setTimeout> | undefined;

function release(): void {
  isAiming.value = false;
}

addEventListener('pointermove', ({ target, pointerType }) => {
  isAiming.value = pointerType === 'mouse' && target instanceof Element && target.closest('[data-steady]') !== null;
  clearTimeout(timer);
  timer = setTimeout(release, AIMING_MS);
});
// The user's own doing shows at once.
for (const type of ['click', 'input', 'keydown', 'popstate']) addEventListener(type, release);

/** Keeps rows in place while the pointer moves over anything marked `data-steady`. */
export function useSteadyRows<Row>(latest: Row[], keyOf: (row: Row) => string): SteadyRow<Row>[] {
  const shown = useRef<SteadyRow<Row>[] | null>(null);
  shown.current =
    isAiming.value && shown.current
      ? holdRows(shown.current, latest, keyOf)
      : latest.map((row) => ({ row, isGone: false }));
  return shown.current;
}

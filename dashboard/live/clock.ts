import { computed, signal } from '@preact/signals';

const TICK_MS = 100;

/** The collector's clock. It stands still while we do not hear from the collector. */
export const nowMs = signal(Date.now());
/** For what needs redrawing only once a second. */
export const coarseNowMs = computed(() => Math.floor(nowMs.value / 1000) * 1000);

let heard: { collectorMs: number; atPageMs: number } | null = null;

export function setClock(collectorMs: number): void {
  heard = { collectorMs, atPageMs: performance.now() };
  // A message that was slow on its way would make every running figure step back.
  const behindMs = nowMs.peek() - collectorMs;
  if (behindMs < 0 || behindMs > 1000) nowMs.value = collectorMs;
}

export function stopClock(): void {
  heard = null;
}

export function runClock(): void {
  setInterval(() => {
    if (!heard || document.hidden) return;
    nowMs.value = Math.max(nowMs.peek(), Math.floor(heard.collectorMs + performance.now() - heard.atPageMs));
  }, TICK_MS);
}

/** For a query. It runs on while the clock stands still. */
export const collectorNowMs = (): number => (heard ? nowMs.peek() : Date.now());

import { HEARTBEAT_MS } from '../../shared/delivery.ts';

/** Smaller differences between the two clocks are noise from reading one after the other. */
const STEP_MS = 1000;
/** The shipper reads the clock at each heartbeat, so a longer gap than this is time the tap did not run. */
const ASLEEP_MS = HEARTBEAT_MS * 1.5;

/**
 * Unix time in fractional milliseconds that never goes back. It runs on the steady clock, and follows
 * the wall clock's steps forward, since the steady clock stops while the machine sleeps.
 */
export function createClock(
  onWake: () => void,
  wallMs: () => number = Date.now,
  steadyMs: () => number = () => process.uptime() * 1000,
): () => number {
  let lastMs = wallMs();
  let wallAheadMs = lastMs - steadyMs();
  let offsetMs = wallAheadMs;
  return function now(): number {
    const steady = steadyMs();
    const stepMs = wallMs() - steady - wallAheadMs;
    if (Math.abs(stepMs) > STEP_MS) {
      wallAheadMs += stepMs;
      offsetMs += Math.max(0, stepMs);
    }
    const gapMs = steady + offsetMs - lastMs;
    lastMs += Math.max(0, gapMs);
    if (gapMs > ASLEEP_MS) onWake();
    return lastMs;
  };
}

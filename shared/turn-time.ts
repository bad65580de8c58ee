import type { Turn } from './model.ts';

/** A running turn as it stands at `nowMs`: the time since it was computed goes to what it is doing. */
export function turnAt(turn: Turn, nowMs: number): Turn {
  if (!turn.activity) return turn;
  const sinceComputedMs = Math.max(0, nowMs - turn.startedAtMs - turn.durationMs);
  const key = `${turn.activity.part}Ms` as const;
  return {
    ...turn,
    durationMs: turn.durationMs + sinceComputedMs,
    time: { ...turn.time, [key]: turn.time[key] + sinceComputedMs },
  };
}

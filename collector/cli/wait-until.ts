import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 20;

/** False when patience ran out first. */
export async function waitUntil(isDone: () => boolean | Promise<boolean>, patienceMs: number): Promise<boolean> {
  for (const deadlineMs = Date.now() + patienceMs; !(await isDone()); await sleep(POLL_MS)) {
    if (Date.now() > deadlineMs) return false;
  }
  return true;
}

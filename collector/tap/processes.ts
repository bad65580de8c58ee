import { readFileSync } from 'node:fs';

/** Another user's process does not count: it only has the id that ours once had. */
export function isOurProcessAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** A launcher script may stand between the tap and Codex. Only Linux lists a process's children cheaply. */
export function withDescendants(pid: number): number[] {
  try {
    const children = readFileSync(`/proc/${pid}/task/${pid}/children`, 'latin1').match(/\d+/g) ?? [];
    return [pid, ...children.flatMap((child) => withDescendants(Number(child)))];
  } catch {
    return [pid];
  }
}

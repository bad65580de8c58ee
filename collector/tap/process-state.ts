// What Linux tells of a process beyond whether its id is taken. Elsewhere the id is all there is to go on.
import { readFileSync } from 'node:fs';
import { uptime } from 'node:os';
import { isOurProcessAlive } from './processes.ts';

/** Linux reports in hundredths of a second, whatever its own tick. */
const TICK_MS = 10;
const START_FIELD = 19;

/** The fields of /proc/PID/stat that follow the program's name, which may itself hold spaces and brackets. */
function statOf(pid: number): string[] | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1');
    return stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  } catch {
    return undefined;
  }
}

/** A process keeps its id until its parent asks how it ended, which a hung or careless parent never does. */
export const hasExited = (pid: number): boolean => !isOurProcessAlive(pid) || statOf(pid)?.[0] === 'Z';

export function processStartMs(pid: number): number | undefined {
  const ticks = statOf(pid)?.[START_FIELD];
  return ticks === undefined ? undefined : Date.now() - uptime() * 1000 + Number(ticks) * TICK_MS;
}

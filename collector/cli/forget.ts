import { existsSync } from 'node:fs';
import type { ForgetRequest } from '../../shared/forgetting.ts';
import { plural } from '../../shared/format.ts';
import { UserError } from '../../shared/user-error.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder, type StateFolder } from '../home/state-folder.ts';
import { forgetSpooledBefore, forgetSpooledThreads } from '../tap/spool-forget.ts';
import { connect, isCollectorRunning } from './api-client.ts';
import { readMomentMs } from './flag-values.ts';
import { printLine } from './terminal/print.ts';
import { clockTime } from './views/words.ts';

function requestOf(thread: string | undefined, before: string | undefined): ForgetRequest {
  const threadId = thread?.trim();
  const beforeMs = readMomentMs('--before', before);
  if (threadId && beforeMs === undefined) return { threadId };
  if (threadId === undefined && beforeMs !== undefined) return { beforeMs };
  throw new UserError('Give either a thread id or --before, as in `turnscope forget --before 30d`.');
}

async function forgetIn(folder: StateFolder, request: ForgetRequest): Promise<number> {
  if (readSettings(folder).has('TURNSCOPE_URL')) {
    // A remote collector cannot reach what waits for it here.
    if ('threadId' in request) forgetSpooledThreads(folder, new Set([request.threadId]));
    else forgetSpooledBefore(folder, request.beforeMs);
  } else if (!isCollectorRunning(folder)) {
    if (!existsSync(folder.root)) throw new UserError(`${folder.root} does not exist. Check TURNSCOPE_HOME.`);
    return (await import('./serve/forget-offline.ts')).forgetOffline(folder, request);
  }
  return (await connect(folder).post<{ turns: number }>('/api/forget', request)).turns;
}

export async function forget(thread: string | undefined, flags: { before?: string }): Promise<void> {
  const request = requestOf(thread, flags.before);
  const turns = await forgetIn(findStateFolder(), request);
  if ('beforeMs' in request)
    printLine(`Forgot ${plural(turns, 'turn')} from before ${clockTime(request.beforeMs, 0)}.`);
  else printLine(`Forgot thread ${request.threadId}${turns > 0 ? ` and its ${plural(turns, 'turn')}` : ''}.`);
}

import { plural } from '../../shared/format.ts';
import { UserError } from '../../shared/user-error.ts';
import { connect } from './api-client.ts';
import { readMomentMs } from './flag-values.ts';
import { printLine } from './terminal/print.ts';
import { clockTime } from './views/words.ts';

export async function forget(thread: string | undefined, flags: { before?: string }): Promise<void> {
  const threadId = thread?.trim();
  const beforeMs = readMomentMs('--before', flags.before);
  if (threadId === '' || (threadId === undefined) === (beforeMs === undefined)) {
    throw new UserError('Give either a thread id or --before, as in `turnscope forget --before 30d`.');
  }
  const { turns } = await connect().post<{ turns: number }>('/api/forget', { threadId, beforeMs });
  if (beforeMs !== undefined) printLine(`Forgot ${plural(turns, 'turn')} from before ${clockTime(beforeMs, 0)}.`);
  else printLine(`Forgot thread ${threadId} and its ${plural(turns, 'turn')}.`);
}

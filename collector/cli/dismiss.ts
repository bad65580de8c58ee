import type { Board, MuteRequest } from '../../shared/api.ts';
import { formatDuration } from '../../shared/format.ts';
import { UserError } from '../../shared/user-error.ts';
import { connect } from './api-client.ts';
import { findDiagnosed } from './find-diagnosed.ts';
import { readDurationMs } from './flag-values.ts';
import { printLine } from './terminal/print.ts';
import { readId } from './typed-id.ts';

export async function dismiss(typed: string, flags: { for?: string }): Promise<void> {
  const forMs = readDurationMs('--for', flags.for);
  const api = connect();
  const entry = findDiagnosed(await api.get<Board>('/api/now'), readId(typed));
  if (!entry) throw new UserError(`"${typed}" has no diagnosis of its own. \`turnscope status\` lists those that do.`);
  const { subject, id, diagnosis } = entry;
  await api.post('/api/mute', { subject, id, forMs } satisfies MuteRequest);
  const what = `${diagnosis.code} on ${subject} ${id}`;
  if (forMs === 0) printLine(`Showing ${what} again.`);
  else printLine(`Dismissed ${what} ${forMs ? `for ${formatDuration(forMs)}` : 'until it changes'}.`);
}

import { LIMITS } from '../../shared/limits.ts';
import type { Signal } from '../../shared/model.ts';
import { UserError } from '../../shared/user-error.ts';
import { connect } from './api-client.ts';
import { readCount } from './flag-values.ts';
import { currentScreen, print, printJson } from './terminal/print.ts';
import { table } from './terminal/table.ts';
import { blocks, dim, paragraph, styled } from './terminal/text.ts';
import { clockTime } from './views/words.ts';

const NONE = 'No sign of overload or loss. Codex numbers no messages, so that is not proof that none was dropped.';
const LEGEND = 'reported: Codex or the tap said so. inferred: worked out from the wire.';

export async function signals(flags: { limit: string; json?: boolean }): Promise<void> {
  const limit = readCount('--limit', flags.limit);
  if (limit > LIMITS.pageRows) throw new UserError(`--limit can be at most ${LIMITS.pageRows} for signals.`);
  const found = await connect().get<Signal[]>('/api/signals', { limit });
  if (flags.json) return printJson(found);

  const screen = currentScreen();
  const lines = table(
    found,
    [
      { title: 'LAST', cell: ({ lastAtMs }) => clockTime(lastAtMs, Date.now()), isRightAligned: true },
      { title: 'KIND', cell: ({ kind }) => styled('yellow', kind) },
      { title: 'EVIDENCE', cell: ({ evidence }) => evidence },
      { title: 'COUNT', cell: ({ count }) => `${count}`, isRightAligned: true },
      { title: 'SESSION', cell: ({ sessionId }) => sessionId, isOptional: true },
      { title: 'DETAIL', cell: ({ detail }) => detail },
    ],
    screen,
  );
  if (found.length === limit) lines.push([dim(`These are the latest ${limit}; there may be more.`)]);
  print(blocks(lines, paragraph(found.length ? dim(LEGEND) : NONE, screen)));
}

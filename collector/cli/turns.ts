import { TURN_SORTS, type TurnPage, type TurnQuery } from '../../shared/api.ts';
import { formatCost, formatCount, formatDuration } from '../../shared/format.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Turn } from '../../shared/model.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { type Api, connect } from './api-client.ts';
import { choiceReader, readCount } from './flag-values.ts';
import { currentScreen, print, printJson, printLine } from './terminal/print.ts';
import { type Column, table } from './terminal/table.ts';
import { dim, type Line, styled } from './terminal/text.ts';
import { asStored, type Filters, queryOf } from './turn-filters.ts';
import { clockTime, HOW_TO_ATTACH, idShortener, LEVEL_STYLES, statusOf, titleOf, UNKNOWN } from './views/words.ts';

type TurnsFlags = Filters & { sort?: string; reverse?: boolean; limit: string; json?: boolean };

export async function turns({ sort, reverse, limit, json, ...filters }: TurnsFlags): Promise<void> {
  const typed: TurnQuery = {
    ...queryOf(filters),
    sort: choiceReader(TURN_SORTS)('--sort', sort),
    order: reverse ? 'asc' : undefined,
  };
  const count = readCount('--limit', limit);
  const api = connect();
  const { query, hint } = await asStored(api, typed);
  const page = await readTurns(api, query, count);
  if (json) printJson(page.turns);
  else if (page.turns.length) print(turnTable(page));
  else if (Object.keys(filters).length) printLine(`No turn matches these filters. ${hint}`);
  else printLine(`No turns yet. ${HOW_TO_ATTACH}`);
}

async function readTurns(api: Api, query: TurnQuery, limit: number): Promise<TurnPage> {
  const found: Turn[] = [];
  for (let cursor: string | undefined; ; ) {
    const pageLimit = Math.min(limit - found.length, LIMITS.pageRows);
    const page = await api.get<TurnPage>('/api/turns', { ...query, limit: pageLimit, cursor });
    found.push(...page.turns.map((turn) => turnAt(turn, page.nowMs)));
    if (!page.next || found.length >= limit) return { ...page, turns: found };
    cursor = page.next;
  }
}

function turnTable({ turns, nowMs, next }: TurnPage): Line[] {
  const shortId = idShortener(turns.map(({ id }) => id));
  const figure = (title: string, cell: (turn: Turn) => string): Column<Turn> => ({
    title,
    cell,
    isRightAligned: true,
    isOptional: true,
  });
  const lines = table(
    turns,
    [
      { title: 'TURN', cell: (turn) => shortId(turn.id) },
      { title: 'STARTED', cell: (turn) => clockTime(turn.startedAtMs, nowMs), isRightAligned: true },
      {
        title: 'STATUS',
        cell: (turn) =>
          turn.diagnosis ? styled(LEVEL_STYLES[turn.diagnosis.level], turn.diagnosis.code) : statusOf(turn),
      },
      { title: 'TOTAL', cell: (turn) => formatDuration(turn.durationMs), isRightAligned: true },
      { title: 'PROJECT', cell: (turn) => turn.project ?? '', maxWidth: 16, isOptional: true },
      figure('TOKENS', ({ tokens }) => (tokens ? formatCount(tokens.input + tokens.output) : UNKNOWN)),
      figure('COST', ({ costUsd }) => (costUsd === null ? UNKNOWN : formatCost(costUsd))),
      figure('WAITING', ({ time }) => formatDuration(time.waitingMs)),
      figure('TOOL', ({ time }) => formatDuration(time.toolMs)),
      figure('MODEL', ({ time }) => formatDuration(time.modelMs)),
      { title: 'PROMPT', cell: titleOf },
    ],
    currentScreen(),
  );
  return next ? [...lines, [dim('There are more: raise --limit, or filter.')]] : lines;
}

import type { Board } from '../../../shared/api.ts';
import { type Attention, diagnosed, isMuted } from '../../../shared/attention.ts';
import { formatDuration, plural } from '../../../shared/format.ts';
import type { DiagnosisLevel, Thread, Turn } from '../../../shared/model.ts';
import { turnAt } from '../../../shared/turn-time.ts';
import { explainUntraced } from '../attach/untraced.ts';
import { type Column, table } from '../terminal/table.ts';
import { blocks, bold, cut, dim, type Line, paragraph, type Screen, section, styled } from '../terminal/text.ts';
import { boardWarnings } from './board-warnings.ts';
import { explain, headlineOf, subjectOf } from './diagnosis.ts';
import { ago, HOW_TO_ATTACH, idShortener, joined, originOf, PART_STYLES, titleOf } from './words.ts';

const HEADINGS: [DiagnosisLevel, string][] = [
  ['needs-you', 'Needs you'],
  ['stuck', 'Stuck'],
  ['notice', 'Notices'],
];
const INDENT = '  ';
const PLACE_COLUMNS: Column<Turn>[] = [
  { title: 'PROJECT', cell: (turn) => turn.project ?? '', maxWidth: 20, isOptional: true },
  { title: 'LABEL', cell: (turn) => turn.label ?? '', maxWidth: 16, isOptional: true },
];

export function boardView(board: Board, screen: Screen): Line[] {
  const { nowMs } = board;
  const entries = diagnosed(board);
  const shown = entries.filter(({ diagnosis }) => !isMuted(diagnosis, nowMs));
  const running = board.turns
    .filter((turn) => turn.status === 'running')
    .map((turn) => turnAt(turn, nowMs))
    .sort((a, b) => a.startedAtMs - b.startedAtMs);
  const failed = lastFailures(board);
  const watched = board.threads.filter((thread) => thread.isStatusOnly && thread.status === 'active');
  const shortId = idShortener([...board.turns, ...board.threads, ...board.sessions].map(({ id }) => id));

  const entryLines = (entry: Attention, index: number, entries: Attention[]): Line[] => [
    cut([INDENT, shortId(entry.id), '  ', headlineOf(entry.diagnosis, nowMs), '  ', subjectOf(entry)], screen.columns),
    ...explain(
      isRepeatedWait(entry, entries[index - 1]) ? { ...entry.diagnosis, advice: '' } : entry.diagnosis,
      screen,
      INDENT.repeat(2),
    ),
  ];
  const liveSessions = board.sessions.filter((session) => session.endedAtMs === null).length;
  const summary = joined(
    shown.every(({ diagnosis }) => diagnosis.level === 'notice') && !failed.length && 'Nothing needs you',
    plural(liveSessions, 'live session'),
    plural(running.length, 'running turn'),
    failed.length > 0 && `${failed.length} failed`,
    entries.length > shown.length && `${entries.length - shown.length} dismissed`,
  );
  return blocks(
    ...HEADINGS.map(([level, heading]) =>
      section(bold(heading), shown.filter(({ diagnosis }) => diagnosis.level === level).flatMap(entryLines)),
    ),
    section(bold('Failed'), failedTable(failed, shortId, nowMs, screen)),
    section(bold('Running'), runningTable(running, shortId, nowMs, screen)),
    section(bold('Active threads (status only)'), watchedTable(watched, shortId, nowMs, screen)),
    section(
      bold('Warnings'),
      boardWarnings(board).flatMap((warning) => paragraph(warning, screen, INDENT)),
    ),
    [[summary]],
    board.sessions.length ? [] : whyEmpty(board).flatMap((text) => paragraph(dim(text), screen)),
  );
}

/** Ten approvals take the same advice, and ten copies of it would push the rest off the screen. */
const isRepeatedWait = ({ diagnosis }: Attention, previous: Attention | undefined): boolean =>
  diagnosis.level === 'needs-you' && diagnosis.code === previous?.diagnosis.code;

/** A live thread whose last turn failed sits idle until someone notices. */
function lastFailures({ turns, threads }: Board): Turn[] {
  const lastTurnIds = new Set(threads.map(({ lastTurnId }) => lastTurnId));
  return turns
    .filter(({ id, status }) => status === 'failed' && lastTurnIds.has(id))
    .sort((a, b) => a.startedAtMs - b.startedAtMs);
}

const whyEmpty = ({ health }: Board): string[] => [
  HOW_TO_ATTACH,
  ...health.untracedLaunches.map(({ subcommand, count }) => explainUntraced(subcommand, count)),
];

type ShortId = (id: string) => string;

function runningTable(turns: Turn[], shortId: ShortId, nowMs: number, screen: Screen): Line[] {
  const doing = ({ activity }: Turn): Line =>
    activity
      ? [
          styled(PART_STYLES[activity.part], activity.label),
          dim(` ${formatDuration(nowMs - activity.sinceMs)}`),
          activity.preview ? ` ${activity.preview}` : '',
        ]
      : [];
  return table(
    turns,
    [
      { title: 'TURN', cell: (turn) => shortId(turn.id) },
      { title: 'FOR', cell: (turn) => formatDuration(turn.durationMs), isRightAligned: true },
      ...PLACE_COLUMNS,
      { title: 'NOW', cell: doing, maxWidth: Math.max(28, Math.floor(screen.columns / 3)) },
      { title: 'PROMPT', cell: titleOf },
    ],
    screen,
    INDENT,
  );
}

const failedTable = (turns: Turn[], shortId: ShortId, nowMs: number, screen: Screen): Line[] =>
  table(
    turns,
    [
      { title: 'TURN', cell: (turn) => shortId(turn.id) },
      { title: 'ENDED', cell: (turn) => ago(turn.endedAtMs ?? nowMs, nowMs), isRightAligned: true },
      ...PLACE_COLUMNS,
      { title: 'ERROR', cell: ({ error }) => styled('red', error?.kind ?? '') },
      { title: 'PROMPT', cell: titleOf },
    ],
    screen,
    INDENT,
  );

const watchedTable = (threads: Thread[], shortId: ShortId, nowMs: number, screen: Screen): Line[] =>
  table(
    threads,
    [
      { title: 'THREAD', cell: (thread) => shortId(thread.id) },
      { title: 'FOR', cell: (thread) => formatDuration(nowMs - thread.statusSinceMs), isRightAligned: true },
      { title: 'WHERE', cell: (thread) => joined(thread.project, originOf(thread), thread.name) },
    ],
    screen,
    INDENT,
  );

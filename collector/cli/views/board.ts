import type { Board } from '../../../shared/api.ts';
import { type Attention, diagnosed, isMuted } from '../../../shared/attention.ts';
import { formatDuration, plural } from '../../../shared/format.ts';
import type { DiagnosisLevel, Thread, Turn } from '../../../shared/model.ts';
import { turnAt } from '../../../shared/turn-time.ts';
import { table } from '../terminal/table.ts';
import { blocks, bold, cut, dim, type Line, paragraph, type Screen, section, styled } from '../terminal/text.ts';
import { boardWarnings } from './board-warnings.ts';
import { explain, headlineOf, subjectOf } from './diagnosis.ts';
import { idShortener, joined, originOf, PART_STYLES, titleOf } from './words.ts';

const HEADINGS: [DiagnosisLevel, string][] = [
  ['needs-you', 'Needs you'],
  ['stuck', 'Stuck'],
  ['notice', 'Notices'],
];
const INDENT = '  ';

export function boardView(board: Board, screen: Screen): Line[] {
  const { nowMs } = board;
  const entries = diagnosed(board);
  const shown = entries.filter(({ diagnosis }) => !isMuted(diagnosis, nowMs));
  const running = board.turns
    .filter((turn) => turn.status === 'running')
    .map((turn) => turnAt(turn, nowMs))
    .sort((a, b) => a.startedAtMs - b.startedAtMs);
  const watched = board.threads.filter((thread) => thread.isStatusOnly && thread.status === 'active');
  const shortId = idShortener([...board.turns, ...board.threads, ...board.sessions].map(({ id }) => id));

  const entryLines = (entry: Attention): Line[] => [
    cut([INDENT, shortId(entry.id), '  ', headlineOf(entry.diagnosis, nowMs), '  ', subjectOf(entry)], screen.columns),
    ...explain(entry.diagnosis, screen, INDENT.repeat(2)),
  ];
  const liveSessions = board.sessions.filter((session) => session.endedAtMs === null).length;
  const summary = joined(
    shown.every(({ diagnosis }) => diagnosis.level === 'notice') && 'Nothing needs you',
    plural(liveSessions, 'live session'),
    plural(running.length, 'running turn'),
    entries.length > shown.length && `${entries.length - shown.length} dismissed`,
  );
  return blocks(
    ...HEADINGS.map(([level, heading]) =>
      section(bold(heading), shown.filter(({ diagnosis }) => diagnosis.level === level).flatMap(entryLines)),
    ),
    section(bold('Running'), runningTable(running, shortId, nowMs, screen)),
    section(bold('Active threads (status only)'), watchedTable(watched, shortId, nowMs, screen)),
    section(
      bold('Warnings'),
      boardWarnings(board).flatMap((warning) => paragraph(warning, screen, INDENT)),
    ),
    [[summary]],
    board.sessions.length
      ? []
      : paragraph(dim('To trace a session, have its client run `turnscope wrap -- codex app-server`.'), screen),
  );
}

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
      { title: 'PROJECT', cell: (turn) => turn.project ?? '', maxWidth: 20, isOptional: true },
      { title: 'LABEL', cell: (turn) => turn.label ?? '', maxWidth: 16, isOptional: true },
      { title: 'NOW', cell: doing, maxWidth: Math.max(28, Math.floor(screen.columns / 3)) },
      { title: 'PROMPT', cell: titleOf },
    ],
    screen,
    INDENT,
  );
}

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

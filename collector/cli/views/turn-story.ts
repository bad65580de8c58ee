// All that `why` says of one turn.
import type { TurnDetail, TurnTrack } from '../../../shared/api.ts';
import { isMuted } from '../../../shared/attention.ts';
import { formatCost, formatCount, formatDuration } from '../../../shared/format.ts';
import { TIME_PARTS, type Turn } from '../../../shared/model.ts';
import { spansOf } from '../../../shared/track-spans.ts';
import { turnAt } from '../../../shared/turn-time.ts';
import { table } from '../terminal/table.ts';
import { blocks, bold, dim, type Line, paragraph, type Screen, section, styled } from '../terminal/text.ts';
import { explain, headlineOf } from './diagnosis.ts';
import { endingOf, nameOf, waterfall } from './waterfall.ts';
import { ago, clockTime, joined, originOf, PART_STYLES, statusOf, titleOf } from './words.ts';

const INDENT = '  ';
const LAST_EVENTS = 6;

type Links = { dashboardUrl: string; traceUrlTemplate: string | null };
type StoryOptions = Links & { warnings: string[]; maxSpans: number; screen: Screen };

export function turnStory(
  { tracks, nowMs }: TurnDetail,
  { warnings, maxSpans, screen, ...links }: StoryOptions,
): Line[] {
  const [track] = tracks;
  if (!track) return [];
  const turn = turnAt(track.turn, nowMs);
  return blocks(
    paragraph(bold(titleOf(turn)), screen),
    verdict(turn, nowMs, screen),
    [...turn.notes, ...warnings].flatMap((note) => paragraph(note, screen)),
    facts(turn, nowMs, links, screen),
    section(bold('Earlier diagnoses'), earlierDiagnoses(track, nowMs, screen)),
    section(bold('Last events'), lastEvents(track, nowMs, screen)),
    section(bold('Waterfall'), waterfall(tracks, nowMs, maxSpans, screen, INDENT)),
  );
}

function verdict(turn: Turn, nowMs: number, screen: Screen): Line[] {
  const { diagnosis, error, activity } = turn;
  if (diagnosis) {
    return [
      [headlineOf(diagnosis, nowMs), dim(` (${diagnosis.level}${isMuted(diagnosis, nowMs) ? ', dismissed' : ''})`)],
      ...explain(diagnosis, screen, INDENT),
      ...(diagnosis.causeTurnId ? [[INDENT, `More: turnscope why ${diagnosis.causeTurnId}`]] : []),
    ];
  }
  if (error) {
    return [
      [statusOf(turn), `: ${error.kind}`],
      ...(error.message ? paragraph(error.message, screen, `${INDENT}> `) : []),
    ];
  }
  if (!activity) return [[statusOf(turn), ` after ${formatDuration(turn.durationMs)}`]];
  const doing = `${activity.label} for ${formatDuration(nowMs - activity.sinceMs)}`;
  return [[statusOf(turn), `, with no sign of trouble: ${doing}`]];
}

function facts(turn: Turn, nowMs: number, { dashboardUrl, traceUrlTemplate }: Links, screen: Screen): Line[] {
  const { tokens, costUsd } = turn;
  const parts = TIME_PARTS.flatMap((part, index): Line => {
    const inferred = part === 'model' && turn.modelTime === 'inferred' ? ' (inferred)' : '';
    return [
      index ? ', ' : ': ',
      styled(PART_STYLES[part], part),
      ` ${formatDuration(turn.time[`${part}Ms`])}${inferred}`,
    ];
  });
  const spend =
    tokens &&
    joined(
      `${formatCount(tokens.input)} in (${formatCount(tokens.cachedInput)} cached)`,
      `${formatCount(tokens.output)} out (${formatCount(tokens.reasoning)} reasoning)`,
      costUsd !== null && `about ${formatCost(costUsd)}`,
    );
  const rows: [name: string, ...value: Line][] = [
    ['Started', `${clockTime(turn.startedAtMs, nowMs)}, ${ago(turn.startedAtMs, nowMs)}`],
    ['Time', formatDuration(turn.durationMs), ...parts],
    ['Tokens', spend ?? 'none reported'],
    ['Where', joined(turn.project, turn.branch, turn.model, originOf(turn))],
    ['Turn', turn.id],
    ['Thread', joined(turn.threadId, turn.threadName)],
    ['Trace', turn.traceId],
  ];
  if (turn.parentTurnId) rows.push(['Parent', turn.parentTurnId]);
  rows.push(['Page', `${dashboardUrl}/turns/${encodeURIComponent(turn.id)}`]);
  if (traceUrlTemplate) rows.push(['Backend', traceUrlTemplate.replaceAll('{traceId}', turn.traceId)]);
  // A figure or an id that is cut short is of no use, so the terminal wraps these.
  const whole = { ...screen, columns: Infinity };
  return table(rows, [{ cell: ([name]) => dim(name) }, { cell: ([, ...value]) => value }], whole);
}

const earlierDiagnoses = ({ pastDiagnoses }: TurnTrack, nowMs: number, screen: Screen): Line[] =>
  table(
    pastDiagnoses.slice(-LAST_EVENTS),
    [
      { cell: ({ sinceMs }) => dim(clockTime(sinceMs, nowMs)) },
      { cell: (diagnosis) => headlineOf(diagnosis, diagnosis.untilMs) },
      { cell: ({ quote, cause }) => quote ?? cause },
    ],
    screen,
    INDENT,
  );

function lastEvents(track: TurnTrack, nowMs: number, screen: Screen): Line[] {
  const events = track.markers.map(({ atMs, text, quote }) => ({ atMs, text: joined(text, quote) }));
  for (const span of spansOf(track)) {
    // A model span is our reading of a gap, not something that happened on the wire.
    if (span.kind === 'model' || span.kind === 'diagnosis' || span.kind === 'turn') continue;
    const add = (atMs: number, what: string): number =>
      events.push({ atMs, text: joined(`${nameOf(span)} ${what}`, span.errorMessage ?? span.preview) });
    if (span.endMs === undefined) {
      add(span.startMs, 'started');
      if (span.deltas) add(span.deltas.lastAtMs, 'gave output');
    } else if (span.outcome === 'unfinished') add(span.startMs, 'started, and its end was not seen');
    else add(span.endMs, endingOf(span) ? `ended (${endingOf(span)})` : 'ended');
  }
  return table(
    events.sort((a, b) => a.atMs - b.atMs).slice(-LAST_EVENTS),
    [
      { cell: ({ atMs }) => dim(clockTime(atMs, nowMs)) },
      { cell: ({ atMs }) => dim(ago(atMs, nowMs)), isRightAligned: true },
      { cell: ({ text }) => text },
    ],
    screen,
    INDENT,
  );
}

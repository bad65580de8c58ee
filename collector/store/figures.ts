// What a turn, a request or a signal adds to the charts.
import type { CHART_GROUPS, CountMetric, LatencyMetric } from '../../shared/api.ts';
import type { SignalHit } from '../../shared/finished.ts';
import type { Rpc, Span, Turn } from '../../shared/model.ts';
import { toolOwnMs } from '../../shared/tool-time.ts';
import { binOf } from './histogram.ts';

export type Metric = LatencyMetric | CountMetric | 'signals';

/** A plain count is a histogram with this one bin. */
const COUNT_BIN = 0;

/** After a space comes the tool, method or kind, for the metrics that are split by one instead of by group. */
export type Tally = [series: Metric | `${Metric} ${string}`, bin: number, count: number];

export type Figures = {
  atMs: number;
  groups?: Record<(typeof CHART_GROUPS)[number], string | null>;
  tallies: Tally[];
};

const hasKnownLength = (span: Span): span is Span & { endMs: number } =>
  span.endMs !== undefined && span.outcome !== 'unfinished';

export function figuresOfTurn(turn: Turn, spans: Span[]): Figures | null {
  const { endedAtMs, status, tokens, timeToFirstOutputMs, model, project, client } = turn;
  if (endedAtMs === null) return null;
  const tallies: Tally[] = [['turns', COUNT_BIN, 1]];
  if (status === 'failed' || status === 'lost') tallies.push(['failed', COUNT_BIN, 1]);
  // A lost turn's length is unknown.
  if (status !== 'lost') tallies.push(['turn', binOf(turn.durationMs), 1]);
  if (timeToFirstOutputMs !== null) tallies.push(['firstOutput', binOf(timeToFirstOutputMs), 1]);
  if (tokens) {
    tallies.push(
      ['inputTokens', COUNT_BIN, tokens.input],
      ['cachedInputTokens', COUNT_BIN, tokens.cachedInput],
      ['outputTokens', COUNT_BIN, tokens.output],
    );
  }
  for (const span of spans) {
    if (!hasKnownLength(span)) continue;
    if (span.kind === 'wait' && span.name === 'approval')
      tallies.push(['approvalWait', binOf(span.endMs - span.startMs), 1]);
    const ownMs = span.kind === 'tool' ? toolOwnMs(span) : null;
    if (ownMs !== null) tallies.push([`tool ${span.name}`, binOf(ownMs), 1]);
  }
  return { atMs: endedAtMs, groups: { model, project, client }, tallies };
}

export function figuresOfRpc(rpc: Rpc): Figures | null {
  if (!hasKnownLength(rpc)) return null;
  const name = rpc.isUnknownMethod ? 'unknown method' : rpc.name;
  return { atMs: rpc.endMs, tallies: [[`rpc ${name}`, binOf(rpc.endMs - rpc.startMs), 1]] };
}

export const figuresOfSignal = ({ atMs, kind, count }: SignalHit): Figures => ({
  atMs,
  tallies: [[`signals ${kind}`, COUNT_BIN, count]],
});

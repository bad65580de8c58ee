// The histograms and counters, and what each finished thing adds to them.
import type { Finished, FinishedSpans, ModelCall } from '../../shared/finished.ts';
import { SIGNAL_KINDS, type Span, type SpanKind, TIME_PARTS, type Tokens, TURN_STATUSES } from '../../shared/model.ts';
import { addTokens } from '../../shared/spend.ts';
import { toolOwnMs } from '../../shared/tool-time.ts';
import { type Labels, modelLabels, operationLabels, usageOf } from './conventions.ts';

/** The advised GenAI buckets stop at 82 s, and a turn or an approval can take hours. */
const SECONDS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 20, 40, 80, 160, 300, 600, 1200, 1800, 3600, 7200, 14400, 43200];
const RPC_SECONDS = [0.001, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120, 600, 3600, 14400];
const TOKENS = [16, 64, 256, 1024, 4096, 16384, 32768, 65536, 131072, 262144, 524288, 1048576];

/** A histogram when it has buckets, else a counter. */
export type Instrument = { name: string; unit: string; description: string; buckets?: number[] };
export type Measure = (instrument: Instrument, value: number, labels: Labels) => void;

const seconds = (name: string, description: string, buckets = SECONDS): Instrument => ({
  name,
  unit: 's',
  description,
  buckets,
});

const TURN_DURATION = seconds('gen_ai.client.invoke_agent.duration', 'How long turns took, waits included.');
const FIRST_OUTPUT = seconds('turnscope.turn.time_to_first_output', 'From the start of a turn to its first output.');
const DURATION_BY_KIND: Partial<Record<SpanKind, Instrument>> = {
  tool: seconds('gen_ai.execute_tool.duration', 'How long tools ran, without their waits for approval.'),
  model: seconds('gen_ai.client.inference.duration', 'How long model calls took, inferred or measured.'),
  rpc: seconds('rpc.client.call.duration', 'How long Codex took to answer requests.', RPC_SECONDS),
  wait: seconds('turnscope.wait.duration', 'How long Codex waited for an approval, an answer or its client.'),
};
const TURNS_ENDED: Instrument = { name: 'turnscope.turns.ended', unit: '{turn}', description: 'Turns that ended.' };
const TURN_TIME: Instrument = { name: 'turnscope.turn.time', unit: 's', description: 'Where ended turns spent time.' };
const SIGNALS: Instrument = { name: 'turnscope.signals', unit: '{signal}', description: 'Signs of overload or loss.' };
const TAP_DROPS: Instrument = { name: 'turnscope.tap.drops', unit: '{event}', description: 'Events that taps lost.' };

const usageCounter = (suffix: string): Instrument => ({
  name: `gen_ai.client.inference.usage.${suffix}`,
  unit: '{token}',
  description: 'Tokens used. Input includes the cached ones, and output includes reasoning.',
});
const tokensPerCall = (direction: string): Instrument => ({
  name: `gen_ai.client.inference.operation.${direction}_tokens`,
  unit: '{token}',
  description: `Tokens of ${direction} in one model call.`,
  buckets: TOKENS,
});

/** Prometheus sees no increase in a series that is born at 1, so the ones that alerts rest on start at 0. */
export function measureZeros(measure: Measure): void {
  measure(TAP_DROPS, 0, {});
  for (const status of TURN_STATUSES) {
    if (status !== 'running') measure(TURNS_ENDED, 0, { 'turnscope.turn.status': status });
  }
  for (const part of TIME_PARTS) measure(TURN_TIME, 0, { 'turnscope.time.part': part });
  for (const kind of SIGNAL_KINDS) {
    for (const evidence of ['reported', 'inferred']) measure(SIGNALS, 0, signalLabels(kind, evidence));
  }
}

export function measureFinished({ spans, modelCalls, signalHits }: Finished, measure: Measure): void {
  for (const group of spans) measureSpans(group, measure);
  measureModelCalls(modelCalls, measure);
  for (const { kind, evidence, count } of signalHits) {
    if (count <= 0) continue;
    measure(SIGNALS, count, signalLabels(kind, evidence));
    if (kind === 'tap-dropped') measure(TAP_DROPS, count, {});
  }
}

const signalLabels = (kind: string, evidence: string): Labels => ({
  'turnscope.signal.kind': kind,
  'turnscope.signal.evidence': evidence,
});

const knownLengthMs = ({ startMs, endMs, outcome }: Span): number | null =>
  endMs === undefined || outcome === 'unfinished' ? null : endMs - startMs;

function measureSpans({ spans, context, ended, links }: FinishedSpans, measure: Measure): void {
  for (const span of spans) {
    const histogram = DURATION_BY_KIND[span.kind];
    const tookMs = span.kind === 'tool' ? toolOwnMs(span) : knownLengthMs(span);
    if (histogram && tookMs !== null) measure(histogram, tookMs / 1000, operationLabels(span, context));
    if (span.kind !== 'turn' || !ended) continue;

    // A turn that is lost and then continues comes twice. It is counted the first time, and timed the second.
    const { status, durationMs, timeToFirstOutputMs, time } = ended.turn;
    if (!links?.some(({ relation }) => relation === 'continues')) {
      measure(TURNS_ENDED, 1, { 'turnscope.turn.status': status });
    }
    if (status === 'lost') continue;
    measure(TURN_DURATION, durationMs / 1000, operationLabels(span, context));
    if (timeToFirstOutputMs !== null) {
      measure(FIRST_OUTPUT, timeToFirstOutputMs / 1000, modelLabels(context, 'invoke_agent'));
    }
    for (const part of TIME_PARTS) measure(TURN_TIME, time[`${part}Ms`] / 1000, { 'turnscope.time.part': part });
  }
}

const INPUT_PER_CALL = tokensPerCall('input');
const OUTPUT_PER_CALL = tokensPerCall('output');

function measureModelCalls(calls: ModelCall[], measure: Measure): void {
  // Summed first, since the SDK's cost is in finding a series, not in adding to it.
  const totalsByModel = new Map<string, { labels: Labels; tokens: Tokens; cacheWriteTokens: number }>();
  for (const { context, tokens, cacheWriteTokens } of calls) {
    const labels = modelLabels(context, 'chat');
    measure(INPUT_PER_CALL, tokens.input, labels);
    measure(OUTPUT_PER_CALL, tokens.output, labels);
    const key = `${context.provider} ${context.model}`;
    const total = totalsByModel.get(key);
    totalsByModel.set(key, {
      labels,
      tokens: total ? addTokens(total.tokens, tokens) : tokens,
      cacheWriteTokens: (total?.cacheWriteTokens ?? 0) + cacheWriteTokens,
    });
  }
  for (const { labels, tokens, cacheWriteTokens } of totalsByModel.values()) {
    for (const [suffix, count] of Object.entries(usageOf(tokens, cacheWriteTokens))) {
      if (count) measure(usageCounter(suffix), count, { ...labels, 'gen_ai.token.modality': 'unknown' });
    }
  }
}

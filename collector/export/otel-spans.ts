// Our spans in the shape that the SDK's exporters take, with their own ids and times.
import {
  type Attributes,
  type HrTime,
  type SpanContext as OtelSpanContext,
  SpanKind as OtelSpanKind,
  SpanStatusCode,
} from '@opentelemetry/api';
import { hrTimeDuration, TraceState } from '@opentelemetry/core';
import type { tracing } from '@opentelemetry/sdk-node';
import type { FinishedSpans, SpanContext } from '../../shared/finished.ts';
import type { Span, SpanKind, Turn } from '../../shared/model.ts';
import { AGENT_NAME, operationLabels, usageOf } from './conventions.ts';

export type OtelSpan = tracing.ReadableSpan;
type SpanSource = Pick<OtelSpan, 'resource' | 'instrumentationScope'> & { includeContent: boolean };

const CLIENT_KINDS: SpanKind[] = ['turn', 'model', 'rpc'];
const LINKED_KINDS: SpanKind[] = ['turn', 'thread', 'session'];

export function toOtelSpans(group: FinishedSpans, source: SpanSource): OtelSpan[] {
  const { trace, context } = group;
  const { includeContent } = source;
  const traceState = trace.state ? new TraceState(trace.state) : undefined;
  const contextOf = (spanId: string): OtelSpanContext => ({
    traceId: trace.traceId,
    spanId,
    traceFlags: trace.flags,
    traceState,
  });
  const links = (group.links ?? []).map(({ traceId, spanId, relation }) => ({
    context: { traceId, spanId, traceFlags: 0 },
    attributes: { 'turnscope.link.relation': relation },
  }));
  const continues = group.links?.some(({ relation }) => relation === 'continues') ?? false;
  const shared = contextAttributes(context);

  return group.spans.map((span) => {
    const ended = span.kind === 'turn' ? group.ended : undefined;
    const parentId = span.kind === 'turn' ? span.parentId : (span.parentId ?? group.turnSpanId);
    const startTime = toHrTime(span.startMs);
    const endTime = toHrTime(span.endMs ?? span.startMs);
    const errorMessage = includeContent ? (span.errorMessage ?? ended?.turn.error?.message) : undefined;
    return {
      name: nameOf(span, context),
      kind: CLIENT_KINDS.includes(span.kind) ? OtelSpanKind.CLIENT : OtelSpanKind.INTERNAL,
      spanContext: () => contextOf(span.id),
      parentSpanContext: parentId ? contextOf(parentId) : undefined,
      startTime,
      endTime,
      duration: hrTimeDuration(startTime, endTime),
      ended: true,
      status:
        span.outcome === 'failed'
          ? { code: SpanStatusCode.ERROR, message: errorMessage }
          : { code: SpanStatusCode.UNSET },
      attributes: merged(
        shared,
        operationLabels(span, context),
        spanAttributes(span),
        ended && turnAttributes(ended.turn, continues),
        includeContent ? contentAttributes(span, context, ended?.turn) : undefined,
      ),
      links: LINKED_KINDS.includes(span.kind) ? links : [],
      events: (ended?.markers ?? []).map(({ kind, atMs, text, quote }) => ({
        name: `turnscope.${kind}`,
        time: toHrTime(atMs),
        attributes: merged({ 'turnscope.text': text, 'turnscope.quote': includeContent ? quote : undefined }),
      })),
      resource: source.resource,
      instrumentationScope: source.instrumentationScope,
      droppedAttributesCount: 0,
      droppedEventsCount: 0,
      droppedLinksCount: 0,
    };
  });
}

function nameOf(span: Span, { model }: SpanContext): string {
  switch (span.kind) {
    case 'turn':
      return `invoke_agent ${AGENT_NAME}`;
    case 'tool':
      return `execute_tool ${span.name}`;
    case 'model':
      return model ? `chat ${model}` : 'chat';
    case 'rpc':
      return span.isUnknownMethod ? 'jsonrpc' : span.name;
    case 'thread':
    case 'session':
      return span.kind;
    default:
      return `${span.kind} ${span.name}`;
  }
}

/** Rounds to the microsecond, which is about all that a double holds of a present-day time. */
function toHrTime(timeMs: number): HrTime {
  const timeUs = Math.round(timeMs * 1000);
  return [Math.floor(timeUs / 1e6), (timeUs % 1e6) * 1000];
}

type Facts = Record<string, Attributes[string] | null>;

/** Unknown is not zero: a fact that we lack is left out. */
function merged(...parts: (Facts | undefined)[]): Attributes {
  const attributes: Attributes = {};
  for (const part of parts) {
    for (const name in part) {
      const value = part[name];
      if (value !== undefined && value !== null) attributes[name] = value;
    }
  }
  return attributes;
}

const prefixed = (prefix: string, facts: Facts): Facts =>
  Object.fromEntries(Object.entries(facts).map(([name, value]) => [prefix + name, value]));

const contextAttributes = (context: SpanContext): Facts => ({
  'session.id': context.sessionId,
  'gen_ai.conversation.id': context.threadId,
  'turnscope.turn.id': context.turnId,
  'turnscope.host': context.host,
  'turnscope.label': context.label,
  'turnscope.client': context.client,
  'turnscope.codex.version': context.codexVersion,
  'turnscope.sample': context.isSample || undefined,
});

const spanAttributes = (span: Span): Facts => ({
  'turnscope.outcome': span.outcome,
  'turnscope.item.id': span.itemId,
  'turnscope.item.type': span.itemType,
  'gen_ai.tool.call.id': span.kind === 'tool' ? span.itemId : undefined,
  'process.exit.code': span.exitCode,
  'turnscope.tool.foreground_ms': span.backgroundAtMs && span.backgroundAtMs - span.startMs,
  'turnscope.tool.waited_ms': span.waitedMs,
  'turnscope.child_thread.ids': span.childThreadIds,
  'turnscope.deltas.count': span.deltas?.count,
  'turnscope.deltas.length': span.deltas?.length,
  'jsonrpc.request.id': span.requestId && requestIdOf(span.requestId),
  'rpc.method_original': span.kind === 'rpc' && span.isUnknownMethod ? span.name : undefined,
  'turnscope.wait.method': span.method,
  'turnscope.wait.decision': span.decision,
  ...(span.kind === 'model' && span.tokens && prefixed('gen_ai.usage.', usageOf(span.tokens))),
});

/** Only a whole string is parsed: a 64-bit number would be rounded, and a long id may have been cut short. */
function requestIdOf(json: string): string | undefined {
  if (!json.startsWith('"')) return json === 'null' ? undefined : json;
  try {
    return JSON.parse(json);
  } catch {
    return json;
  }
}

function turnAttributes(turn: Turn, continues: boolean): Facts {
  const figures = {
    ...(turn.tokens && prefixed('gen_ai.usage.', usageOf(turn.tokens, turn.cacheWriteTokens))),
    'turnscope.turn.waiting_ms': turn.time.waitingMs,
    'turnscope.turn.tool_ms': turn.time.toolMs,
    'turnscope.turn.model_ms': turn.time.modelMs,
    'turnscope.turn.other_ms': turn.time.otherMs,
    'turnscope.turn.first_output_ms': turn.timeToFirstOutputMs,
    'turnscope.turn.cost_usd': turn.costUsd,
  };
  return {
    'turnscope.turn.kind': turn.kind,
    'turnscope.turn.status': turn.status,
    'turnscope.turn.parent_id': turn.parentTurnId,
    'turnscope.turn.notes': turn.notes.length > 0 ? turn.notes : undefined,
    'turnscope.model.timing': turn.modelTime,
    // These include what the turn's lost span has reported. Under the same names, a backend's sums would double.
    ...(continues ? prefixed('turnscope.whole_turn.', figures) : figures),
  };
}

const contentAttributes = (span: Span, context: SpanContext, turn: Turn | undefined): Facts => ({
  'turnscope.preview': span.preview ?? turn?.prompt,
  'turnscope.cwd': context.cwd,
  'turnscope.thread.name': turn?.threadName,
  'turnscope.project': turn?.project,
  'turnscope.branch': turn?.branch,
});

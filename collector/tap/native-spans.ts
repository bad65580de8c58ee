// Reads Codex's own OTLP/JSON export. Only the collector loads this file.
import * as z from 'zod';
import { FIRST_FAULT_ONLY } from '../../shared/first-fault.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { NativeSpan } from '../../shared/native-spans.ts';
import { UserError } from '../../shared/user-error.ts';

const LINKS = ['stream_request', 'model_client.stream_responses_api', 'responses.stream_request', 'receiving_stream'];
const ROLES = new Map<string, NativeSpan['role']>([
  ['try_run_sampling_request', 'attempt'],
  ['codex.sampling', 'stream'],
  // One for each stream event. Older versions have no span for the stream, so its last event stands in.
  ['handle_responses', 'stream'],
  ['endpoint_session.stream_encoded_json_with', 'http'],
  ...LINKS.map((name) => [name, 'link'] as const),
]);

// OTLP/JSON leaves out empty lists, and writes 64-bit numbers as text or as numbers.
const listOf = <Schema extends z.ZodType>(schema: Schema) => z.array(schema).default([]);
const timeMs = z.coerce
  .number()
  .min(0)
  .max(7e18)
  .transform((nanoseconds) => Math.round(nanoseconds / 1e6));
const spanId = z
  .string()
  .toLowerCase()
  .regex(/^[0-9a-f]{16}$/);
const scalar = z.union([z.string(), z.number()]).optional().catch(undefined);
const attributes = listOf(
  z.object({ key: z.string(), value: z.object({ stringValue: scalar, intValue: scalar }).default({}) }),
).transform((list) => new Map(list.map(({ key, value }) => [key, value.stringValue ?? value.intValue])));
const otlpSpan = z.object({
  spanId,
  parentSpanId: spanId,
  startTimeUnixNano: timeMs,
  endTimeUnixNano: timeMs,
  attributes,
  events: listOf(z.object({ timeUnixNano: timeMs, attributes })),
});
const otlpRequest = z.object({
  resourceSpans: listOf(
    z.object({ scopeSpans: listOf(z.object({ spans: listOf(z.looseObject({ name: z.string().default('') })) })) }),
  ),
});

type OtlpSpan = z.output<typeof otlpSpan>;

function httpRequestsOf({ events, startTimeUnixNano }: OtlpSpan): (NativeSpan & { role: 'http' })['requests'] {
  return events
    .filter((event) => event.attributes.get('event.name') === 'codex.api_request')
    .slice(0, LIMITS.markersPerTurn)
    .map(({ timeUnixNano: endMs, attributes }) => {
      const durationMs = Math.max(0, Number(attributes.get('duration_ms')) || 0);
      const status = Number(attributes.get('http.response.status_code')) || undefined;
      return { startMs: Math.min(endMs, Math.max(startTimeUnixNano, Math.round(endMs - durationMs))), endMs, status };
    });
}

function reduce(name: string, role: NativeSpan['role'], span: OtlpSpan): NativeSpan | undefined {
  const { spanId: id, parentSpanId: parentId, startTimeUnixNano: startMs, endTimeUnixNano: endMs, attributes } = span;
  const times = { id, parentId, startMs, endMs };
  if (endMs < startMs || (name === 'handle_responses' && !attributes.has('gen_ai.usage.input_tokens')))
    return undefined;
  if (role === 'http') return { ...times, role, requests: httpRequestsOf(span) };
  if (role !== 'attempt') return { ...times, role };
  const turnId = attributes.get('turn_id');
  return typeof turnId === 'string' && turnId.length <= LIMITS.nameChars ? { ...times, role, turnId } : undefined;
}

/** A span that is not as we know it is passed over: Codex's spans are no stable interface. */
export function readNativeSpans(request: unknown): NativeSpan[] {
  const { data, error } = otlpRequest.safeParse(request, FIRST_FAULT_ONLY);
  if (error)
    throw new UserError(`The body is not an OTLP trace request, at ${error.issues[0]?.path.join('.') || 'its top'}.`);
  return data.resourceSpans
    .flatMap(({ scopeSpans }) => scopeSpans.flatMap(({ spans }) => spans))
    .flatMap((raw) => {
      const role = ROLES.get(raw.name);
      const span = role && otlpSpan.safeParse(raw, FIRST_FAULT_ONLY).data;
      return (span && reduce(raw.name, role, span)) ?? [];
    });
}

// https://www.w3.org/TR/trace-context-2/
import type { EventOf } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';

export type TraceContext = EventOf<'request'>['trace'];

const TRACEPARENT = /^(?!ff)([0-9a-f]{2})-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})(-.*)?$/;
const STATE_MEMBER = /^[a-z0-9][a-z0-9_*/@-]{0,255}=[\x20-\x2b\x2d-\x3c\x3e-\x7e]{1,256}$/;
const MAX_STATE_MEMBERS = 32;
const SAMPLED = 0x01;
const RANDOM = 0x02;

export function parseTraceContext(traceparent: unknown, tracestate: unknown): TraceContext | null {
  const match = typeof traceparent === 'string' && TRACEPARENT.exec(traceparent.trim());
  if (!match) return null;
  const [, version, traceId = '', spanId = '', flags = '', laterFields] = match;
  if (version === '00' && laterFields !== undefined) return null;
  return { traceId, spanId, flags: Number.parseInt(flags, 16) & (SAMPLED | RANDOM), state: parseState(tracestate) };
}

function parseState(tracestate: unknown): string | undefined {
  if (typeof tracestate !== 'string') return undefined;
  const members = tracestate.split(',').flatMap((member) => member.trim() || []);
  if (members.length > MAX_STATE_MEMBERS || !members.every((member) => STATE_MEMBER.test(member))) return undefined;
  while (members.join(',').length > LIMITS.pathChars) members.pop();
  return members.join(',') || undefined;
}

const HEX_BYTES = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, '0'));

/** Never all zeros, which W3C forbids. */
export function randomHex(bytes: number, random: () => number): string {
  let hex = HEX_BYTES[1 + Math.floor(random() * 255)] as string;
  for (let count = 1; count < bytes; count++) hex += HEX_BYTES[Math.floor(random() * 256)];
  return hex;
}

export function childContext(parent: TraceContext | null, random: () => number): TraceContext {
  const spanId = randomHex(8, random);
  if (parent) return { ...parent, spanId, parentSpanId: parent.spanId };
  return { traceId: randomHex(16, random), spanId, flags: SAMPLED };
}

/** The value of a request's `trace`. */
export function traceJson({ traceId, spanId, flags, state }: TraceContext): string {
  const tracestate = state === undefined ? '' : `,"tracestate":${JSON.stringify(state)}`;
  return `{"traceparent":"00-${traceId}-${spanId}-0${flags}"${tracestate}}`;
}

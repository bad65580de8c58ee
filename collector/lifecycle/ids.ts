// Ids come from hashes, not from chance, so that the same events always give the same spans.
import { hash } from 'node:crypto';
import type { RootSpan, TurnState } from './state.ts';

const SERIAL_DIGITS = 6;

export function idsFrom(seed: string): { traceId: string; spanId: string; spanIdPrefix: string } {
  const digits = hash('sha256', seed);
  return {
    traceId: digits.slice(0, 32),
    spanId: digits.slice(32, 48),
    spanIdPrefix: digits.slice(48, 64 - SERIAL_DIGITS),
  };
}

export function nextSpanId(turn: TurnState): string {
  turn.spanSerial = (turn.spanSerial + 1) % 16 ** SERIAL_DIGITS;
  return turn.spanIdPrefix + turn.spanSerial.toString(16).padStart(SERIAL_DIGITS, '0');
}

export function rootSpanFrom(seed: string, startMs: number, flags: number): RootSpan {
  const { traceId, spanId } = idsFrom(`${seed} ${startMs}`);
  return { trace: { traceId, flags }, spanId, startMs };
}

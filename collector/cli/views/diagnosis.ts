import type { Attention } from '../../../shared/attention.ts';
import { formatDuration } from '../../../shared/format.ts';
import type { Diagnosis } from '../../../shared/model.ts';
import { bold, dim, type Line, type Piece, paragraph, type Screen, styled } from '../terminal/text.ts';
import { joined, LEVEL_STYLES, originOf, titleOf } from './words.ts';

export const headlineOf = ({ code, level, sinceMs }: Diagnosis, nowMs: number): Piece =>
  styled(LEVEL_STYLES[level], `${code} for ${formatDuration(nowMs - sinceMs)}`);

export function explain({ cause, quote, advice }: Diagnosis, screen: Screen, indent: string): Line[] {
  return [
    ...paragraph(cause, screen, indent),
    ...(quote ? paragraph(bold(quote), screen, `${indent}> `) : []),
    ...(advice ? paragraph(dim(advice), screen, indent) : []),
  ];
}

/** What the diagnosis is about, and where that runs. */
export function subjectOf(entry: Attention): string {
  const origin = originOf(entry.of);
  if (entry.subject === 'session') return joined('session', origin);
  const title = entry.subject === 'turn' ? titleOf(entry.of) : (entry.of.name ?? 'thread');
  return joined(entry.of.project, origin, title);
}

import type { Span, Turn } from '../../shared/model.ts';
import type { Database } from './database.ts';
import { sql } from './statements.ts';

const INDEXED_PREVIEWS = 500;
const QUERY_WORDS = 20;

/** These scripts put no spaces between words, so each character counts as one. */
const spaceOut = (text: string): string => text.replace(/[\u3040-\u30ff\u3400-\u9fff]/g, ' $& ');

export function indexTurn(database: Database, position: number, turn: Turn, spans: Span[]): void {
  const texts = new Set([turn.prompt, turn.threadName, turn.project, turn.branch, turn.label, turn.error?.message]);
  for (const span of spans) {
    if (texts.size >= INDEXED_PREVIEWS) break;
    texts.add(span.preview).add(span.errorMessage);
    if (span.kind === 'tool') texts.add(span.name);
  }
  sql(database, 'INSERT OR REPLACE INTO turn_search (rowid, text) VALUES (?, ?)').run(
    BigInt(position),
    spaceOut([...texts].join(' ')),
  );
}

/** Every word must occur; the last may be cut short. Quoted, so that no text is read as FTS syntax. */
export function matchExpression(search: string): string {
  const words = spaceOut(search.normalize()).match(/[\p{L}\p{N}]+/gu) ?? [];
  return words.length === 0 ? '""' : `"${words.slice(0, QUERY_WORDS).join('" "')}"*`;
}

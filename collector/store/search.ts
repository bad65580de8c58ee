import type { Span, Turn } from '../../shared/model.ts';
import type { Database } from './database.ts';
import { sql } from './statements.ts';

const INDEXED_PREVIEWS = 500;
const QUERY_WORDS = 20;
const LISTED_COMPLETIONS = 16;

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

/** Null when there are too many to list. */
function wordsStartingWith(database: Database, start: string): string[] | null {
  database.exec("CREATE VIRTUAL TABLE IF NOT EXISTS temp.turn_words USING fts5vocab (main, turn_search, 'instance')");
  const words: string[] = [];
  for (let from = start; words.length < LISTED_COMPLETIONS; from = `${words.at(-1)} `) {
    const word = sql(database, 'SELECT term FROM turn_words WHERE term >= ? LIMIT 1').get(from)?.term;
    if (!word?.startsWith(start)) return words;
    words.push(word);
  }
  return null;
}

/** Every word must occur; the last may be cut short. Quoted, so that no text is read as FTS syntax. */
export function matchExpression(database: Database, search: string): string {
  const words = (spaceOut(search.normalize()).match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, QUERY_WORDS);
  const last = words.pop();
  if (last === undefined) return '""';
  // A prefix query reads all its matches before it gives the first. Whole words stop at the end of the page.
  const completions = /^[a-z\d]+$/i.test(last) ? wordsStartingWith(database, last.toLowerCase()) : null;
  const ending = completions?.length ? `("${completions.join('" OR "')}")` : `"${last}"*`;
  return [...words.map((word) => `"${word}"`), ending].join(' AND ');
}

// Output is built from plain pieces and made safe as it is drawn, so no session text can reach the terminal raw.
import measure from 'fast-string-truncated-width';

export type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'blue' | 'magenta' | 'cyan';
export type Piece = string | { text: string; style: Style };
export type Line = Piece[];

/** `columns` is infinite for a pipe, whose reader wants every character. */
export type Screen = { columns: number; hasColor: boolean };

export const styled = (style: Style, text: string): Piece => ({ text, style });
export const dim = (text: string): Piece => styled('dim', text);
export const bold = (text: string): Piece => styled('bold', text);

/** Controls, which start escape codes, and the marks that make text read in another order than it is stored. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
export const UNSAFE_CHARACTERS = /[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

const safeText = (text: string): string => text.replace(/[\t\r\n]+/g, ' ').replace(UNSAFE_CHARACTERS, '\ufffd');

const textOf = (piece: Piece): string => safeText(typeof piece === 'string' ? piece : piece.text);

const withText = (piece: Piece, text: string): Piece => (typeof piece === 'string' ? text : { ...piece, text });

/** ASCII and our own symbols. Compiling the patterns that measure all of Unicode takes milliseconds. */
const ONE_COLUMN_EACH = /^[ -~·…↳█▏]*$/;

const textWidth = (text: string): number => (ONE_COLUMN_EACH.test(text) ? text.length : measure(text).width);

export const widthOf = (line: Line): number => textWidth(line.map(textOf).join(''));

/** Ends in an ellipsis when something had to go. */
export function cut(line: Line, columns: number): Line {
  if (columns === Infinity || widthOf(line) <= columns) return line;
  let remainingChars = longestStart(line.map(textOf).join(''), columns - 1).length;
  const kept = line.map((piece) => {
    const text = textOf(piece).slice(0, remainingChars);
    remainingChars -= text.length;
    return withText(piece, text);
  });
  return [...kept, '…'];
}

// The index that `measure` offers for this overshoots after a symbol or a Cyrillic letter.
function longestStart(text: string, columns: number): string {
  const codePoints = [...text];
  const start = (length: number): string => codePoints.slice(0, length).join('');
  let [fits, overflows] = [0, codePoints.length];
  while (overflows - fits > 1) {
    const middle = Math.floor((fits + overflows) / 2);
    if (textWidth(start(middle)) <= columns) fits = middle;
    else overflows = middle;
  }
  return start(fits);
}

/** Breaks between words. A word longer than a line, such as a link, stays whole so that it can be copied. */
export function paragraph(piece: Piece, { columns }: Screen, indent = ''): Line[] {
  if (columns === Infinity) return [[indent, piece]];
  const rows: string[] = [];
  for (const word of textOf(piece).split(' ')) {
    const last = rows.at(-1);
    if (last !== undefined && widthOf([indent, last, ' ', word]) <= columns) rows[rows.length - 1] = `${last} ${word}`;
    else rows.push(word);
  }
  return rows.map((row) => [indent, withText(piece, row)]);
}

/** A blank line between the blocks that have something in them. */
export const blocks = (...parts: Line[][]): Line[] =>
  parts.filter((lines) => lines.length).flatMap((lines, index) => (index ? [[], ...lines] : lines));

export const section = (heading: Piece, lines: Line[]): Line[] => (lines.length ? [[heading], ...lines] : []);

export function draw(line: Line, { hasColor }: Screen): string {
  const drawPiece = (piece: Piece): string =>
    hasColor && typeof piece !== 'string' && piece.text
      ? process.getBuiltinModule('node:util').styleText(piece.style, textOf(piece), { validateStream: false })
      : textOf(piece);
  return line.map(drawPiece).join('').trimEnd();
}

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { table } from './table.ts';
import { bold, draw, paragraph, widthOf } from './text.ts';

const screenOf = (columns) => ({ columns, hasColor: false });
const drawAll = (lines) => lines.map((line) => draw(line, screenOf(Infinity)));

const COLUMNS = [
  { title: 'NAME', cell: ([name]) => name },
  { title: 'N', cell: ([, count]) => count, isRightAligned: true, isOptional: true },
  { title: 'NOTE', cell: ([, , note]) => note },
];

test('wide characters, emoji and accents line up', () => {
  const rows = [
    ['日本語', '1', 'a'],
    ['e\u0301👍', '20', 'b'],
    ['abcde', '300', 'c'],
  ];
  expect(drawAll(table(rows, COLUMNS, screenOf(Infinity)))).toEqual([
    'NAME      N  NOTE',
    '日本語    1  a',
    'e\u0301👍      20  b',
    'abcde   300  c',
  ]);
});

test('a narrow terminal loses optional columns first, then the ends of lines', () => {
  const rows = [['cart', '12', 'The cart tests are failing. Find out why.']];
  expect(drawAll(table(rows, COLUMNS, screenOf(40)))[1]).toBe('cart  12  The cart tests are failing. F…');
  expect(drawAll(table(rows, COLUMNS, screenOf(30)))[1]).toBe('cart  The cart tests are fail…');
});

test('a paragraph breaks between words and keeps a long word whole', () => {
  const lines = paragraph('Open http://localhost:7420/turns in a browser now', screenOf(16), '  ');
  expect(drawAll(lines)).toEqual(['  Open', '  http://localhost:7420/turns', '  in a browser', '  now']);
});

test('whatever the text, no control or direction mark is drawn and no row is wider than the terminal', () => {
  const nasty = fc.constantFrom(
    '\x1b[2J',
    '\x1b]0;title\x07',
    '\x9b31m',
    '\u202e',
    '\u2066',
    '\r\n',
    '\b',
    '漢',
    '𠮷',
    '👩‍💻',
  );
  const text = fc.array(fc.oneof(nasty, fc.string())).map((parts) => parts.join(''));
  const property = fc.property(
    fc.array(fc.tuple(text, text, text.map(bold))),
    fc.integer({ min: 10, max: 80 }),
    (rows, columns) => {
      for (const drawn of drawAll(table(rows, COLUMNS, screenOf(columns)))) {
        expect(drawn).not.toMatch(/[\p{Control}\p{Bidi_Control}\p{Surrogate}]/u);
        expect(widthOf([drawn])).toBeLessThanOrEqual(columns);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});

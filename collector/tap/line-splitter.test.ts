import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineSplitter } from './line-splitter.ts';

const chunks = fc.array(
  fc.array(fc.oneof(fc.nat(255), fc.constantFrom(10, 13)), { maxLength: 30 }).map((bytes) => Buffer.from(bytes)),
);

test('any chunking gives the same lines, loses no byte, and streams exactly the lines over the limit', () => {
  fc.assert(
    fc.property(chunks, fc.integer({ min: 1, max: 12 }), (pieces, limit) => {
      const lines = [];
      const splitter = new LineSplitter(limit, {
        line: (bytes, start, end, hasNewline) =>
          lines.push({ text: bytes.toString('latin1', start, end) + (hasNewline ? '\n' : ''), isOversize: false }),
        oversize: (piece, isFirst) => {
          if (isFirst) lines.push({ text: '', isOversize: true });
          lines.at(-1).text += piece.toString('latin1');
        },
      });
      for (const piece of pieces) splitter.push(piece);
      splitter.end();
      const expected =
        Buffer.concat(pieces)
          .toString('latin1')
          .match(/[^\n]*\n|[^\n]+/g) ?? [];
      expect(lines).toEqual(expected.map((text) => ({ text, isOversize: text.replace('\n', '').length > limit })));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

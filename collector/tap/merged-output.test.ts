import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MergedOutput } from './merged-output.ts';

const writeTo = (stream, letter) =>
  fc.string({ unit: fc.constantFrom(letter, letter, '\n'), minLength: 1 }).map((text) => [stream, text]);

test('however the two streams interleave, no line mixes them and none is lost', () => {
  fc.assert(
    fc.property(fc.array(fc.oneof(writeTo('stdout', 'o'), writeTo('stderr', 'e'))), (someWrites) => {
      const writes = [...someWrites, ['stderr', '\n'], ['stdout', '\n']];
      let output = '';
      const merged = new MergedOutput((bytes) => {
        output += bytes;
      });
      for (const [stream, text] of writes) merged[stream](Buffer.from(text));
      const textOf = (name) => writes.flatMap(([stream, text]) => (stream === name ? text : [])).join('');
      expect(output).not.toMatch(/oe|eo/);
      expect(output.match(/o+\n/g)).toEqual(textOf('stdout').match(/o+\n/g));
      expect(output.match(/e+\n/g)).toEqual(textOf('stderr').match(/e+\n/g));
      expect(output).toHaveLength(textOf('stdout').length + textOf('stderr').length);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

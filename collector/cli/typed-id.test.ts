import { expect, test } from 'vitest';
import { pickById, readId } from './typed-id.ts';

const pick = (typed, ...ids) => pickById(ids, typed, (id) => id);

test('the start of an id picks it in any case, and a whole id wins over a longer one', () => {
  expect(pick('AB-1', 'ab-12', 'ab-12', 'ab-2')).toBe('ab-12');
  expect(pick('ab-1', 'ab-12', 'ab-1')).toBe('ab-1');
  expect(pick('b', 'ab-1')).toBeUndefined();
});

test('a start that fits two ids picks neither, and names both', () => {
  expect(() => pick('ab', 'ab-1', 'ab-2')).toThrow(/ab-1\n +ab-2/);
});

test('an id is read out of a link, and an empty one is refused', () => {
  expect(readId(' https://example.com/scope/sessions/ab-1?span=2 ')).toBe('ab-1');
  expect(() => readId(' ')).toThrow('empty');
});

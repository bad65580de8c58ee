import { expect, test } from 'vitest';
import { tokenIn } from './sign-in-link.ts';

test.each([
  ['abc_-123', 'abc_-123'],
  ['\uFEFF  abc\r\n', 'abc'],
  ['"abc"', 'abc'],
  ['http://127.0.0.1:7420/turns/7#token=abc', 'abc'],
  ['Dashboard: http://127.0.0.1:7420/#token=a%2Bb%3D\n', 'a+b='],
  ['#token=a+b%', 'a+b%'],
  ['http://127.0.0.1:7420/', null],
  ['#token=', null],
  ['two words', null],
  ['tökén', null],
])('the token in %j is %j', (text, token) => expect(tokenIn(text)).toBe(token));

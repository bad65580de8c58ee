import { expect, test } from 'vitest';
import { resumeCommand, traceUrl } from './outside-links.ts';

test('a thread id becomes a resume command', () => {
  expect(resumeCommand('019b8a2c-7f00-7abc-8def-0123456789ab')).toBe(
    'codex resume 019b8a2c-7f00-7abc-8def-0123456789ab',
  );
});

test.each(['a; ls', '$(ls)', '`ls`', "a'b", 'a\n', 'a b', '--last', '%PATH%', '~', ''])(
  'there is no command for the id %j',
  (id) => expect(resumeCommand(id)).toBeNull(),
);

test('only an http(s) template makes a trace link', () => {
  expect(traceUrl('HTTPS://grafana.test/{traceId}?q={traceId}', 'ab')).toBe('HTTPS://grafana.test/ab?q=ab');
  for (const template of ['javascript:alert(1)//http://{traceId}', '//grafana.test/{traceId}', null]) {
    expect(traceUrl(template, 'ab')).toBeNull();
  }
});

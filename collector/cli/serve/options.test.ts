import { expect, test } from 'vitest';
import { readCollectorOptions } from './options.ts';

const read = (values, source = 'settings.env') =>
  readCollectorOptions(
    new Map(Object.entries(values).map(([name, value]) => [`TURNSCOPE_${name}`, { value, source }])),
  );

test('the defaults are loopback, 30 days, 2 GB and no alerts', () => {
  expect(read({})).toMatchObject({
    host: '127.0.0.1',
    port: 7420,
    retention: { maxAgeMs: 30 * 24 * 3_600_000, maxBytes: 2e9 },
    allowedHosts: [],
    alerts: undefined,
  });
});

test.each([
  [{ RETAIN_SIZE: '1.5 gb' }, { retention: { maxBytes: 1.5e9 } }],
  [{ RETAIN_SIZE: '500M' }, { retention: { maxBytes: 5e8 } }],
  [{ RETAIN_SIZE: '2GiB' }, { retention: { maxBytes: 2 ** 31 } }],
  [{ RETAIN_FOR: '12H' }, { retention: { maxAgeMs: 43_200_000 } }],
  [
    { HOST: '[::1]', PORT: '0' },
    { host: '::1', port: 0 },
  ],
  [{ ALLOWED_HOSTS: 'Box.example:7420, https://b.example/ c' }, { allowedHosts: ['box.example', 'b.example', 'c'] }],
  [{ PUBLIC_URL: 'https://a.example//' }, { publicUrl: 'https://a.example' }],
  [{ TRACE_URL: 'http://a.example/{TraceID}' }, { traceUrlTemplate: 'http://a.example/{traceId}' }],
  [{ NOTIFY_URL: 'http://a.example', STALL_AFTER: '5s' }, { alerts: { afterMs: 5000, includeContent: false } }],
])('reads %j', (values, expected) => {
  expect(read(values)).toMatchObject(expected);
});

test.each([
  ['PORT', '65536'],
  ['RETAIN_FOR', '30'],
  ['RETAIN_FOR', '0d'],
  ['RETAIN_SIZE', '2000'],
  ['RETAIN_SIZE', '1,5GB'],
  ['RETAIN_SIZE', '10kB'],
  ['ALLOWED_HOSTS', '*.example'],
  ['TRACE_URL', 'http://a.example'],
  ['NOTIFY_CONTENT', 'maybe'],
])('refuses %s=%s, and says where it was set', (name, value) => {
  expect(() => read({ [name]: value })).toThrow(`TURNSCOPE_${name} (from settings.env) must be`);
  expect(() => read({ [name]: value })).toThrow(`not "${value}"`);
});

test('a flag is named as it was typed', () => {
  expect(() => read({ STALL_AFTER: 'soon' }, 'flag')).toThrow(/^--stall-after must be/);
});

test('a secret is not repeated in an error, and the two tokens must differ', () => {
  for (const name of ['READ_TOKEN', 'NOTIFY_URL'])
    expect(() => read({ [name]: 'hunter2' })).toThrow(/^(?!.*hunter2)TURNSCOPE/);
  expect(() => read({ READ_TOKEN: 'a'.repeat(16), SEND_TOKEN: 'a'.repeat(16) })).toThrow('must differ');
});

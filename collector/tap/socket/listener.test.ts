import { homedir } from 'node:os';
import { expect, test, vi } from 'vitest';
import { dialing, formatAddress, parseAddress } from './address.ts';
import { checkListenAddress } from './listener.ts';

const check = (listen, to) => () => checkListenAddress(parseAddress('--listen', listen), parseAddress('--to', to));

test.each([
  [' WS://LocalHost:4500/ ', 'ws://localhost:4500'],
  ['unix://~/a b.sock', `unix://${homedir()}/a b.sock`],
  ['unix://a.sock', `unix://${process.cwd()}/a.sock`],
  ['unix://', 'unix:///codex/app-server-control/app-server-control.sock'],
])('reads %j', (typed, expected) => {
  vi.stubEnv('CODEX_HOME', '/codex');
  expect(formatAddress(parseAddress('--to', typed))).toBe(expected);
  vi.unstubAllEnvs();
});

test('a bad address is refused with the forms that work, and credentials in one are not repeated', () => {
  expect(() => parseAddress('--to', '4500')).toThrow('--to cannot be "4500". Give ws://HOST:PORT');
  for (const typed of ['ws://me:CANARY@localhost:1', 'ws://localhost:1/?token=CANARY']) {
    expect(() => parseAddress('--to', typed)).toThrow(/^--to cannot hold(?!.*CANARY)/);
  }
});

test("a client's path cannot change the server", () => {
  const { url } = dialing(parseAddress('--to', 'ws://127.0.0.1:4500'), '//example.com/');
  expect(new URL(url).host).toBe('127.0.0.1:4500');
});

test.each([
  ['ws://127.0.0.1:1', 'unix:///a.sock', 'every user of this machine'],
  ['ws://0.0.0.0:1', 'ws://127.0.0.1:2', 'loopback only'],
  ['ws://127.0.0.1.example.com:1', 'ws://127.0.0.1:2', 'loopback only'],
  ['wss://127.0.0.1:1', 'ws://127.0.0.1:2', 'no TLS'],
  ['ws://127.0.0.1:1', 'ws://localhost:1', 'the same place'],
  ['unix:///a.sock', 'unix:///b/../a.sock', 'the same place'],
  [`unix:///${'a'.repeat(103)}`, 'unix:///a.sock', 'too long'],
])('will not listen on %s for %s', (listen, to, reason) => {
  expect(check(listen, to)).toThrow(reason);
});

test.each([
  ['unix:///a.sock', 'ws://127.0.0.1:1'],
  ['ws://[::1]:1', 'wss://example.com:1'],
])('will listen on %s for %s', (listen, to) => {
  expect(check(listen, to)).not.toThrow();
});

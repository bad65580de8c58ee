import { expect, test } from 'vitest';
import { classifyLaunch } from './codex-arguments.ts';

test.each([
  'app-server',
  '-c k=v app-server --analytics-default-enabled',
  '--config k=v app-server --listen stdio://',
  '--config=k=v --enable exec app-server --listen=stdio://',
  '-p daemon app-server --stdio --enable proxy',
  'app-server --newer-option value',
])('codex %s is tapped', (args) => {
  expect(classifyLaunch(args.split(' '))).toEqual({ isStdioServer: true });
});

test.each([
  ['--version', undefined],
  ['app-server --help', undefined],
  ['app-server generate-ts --out x', undefined],
  ['help app-server', undefined],
  ['login', undefined],
  ['app-server --listen ws://127.0.0.1:0', 'app-server --listen'],
  ['app-server proxy', 'app-server proxy'],
  ['-m app-server e app-server', 'exec'],
  ['resume --last', 'resume'],
  ['my-private-prompt', 'interactive'],
  ['-- app-server', 'interactive'],
])('codex %s is passed through, counted as %s', (args, untraced) => {
  expect(classifyLaunch(args.split(' '))).toEqual({ isStdioServer: false, untraced });
});

import { chmodSync, copyFileSync, symlinkSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { readUntracedLaunches } from '../../collector/tap/untraced-launches.ts';
import { connectStdio } from '../support/codex-session.ts';
import { throwawayHome } from '../support/collector.ts';
import { filesHolding, throwawayFolder, writeFiles } from '../support/folders.ts';
import { codexPath, PROJECT_ROOT } from '../support/paths.ts';
import { runProcess } from '../support/processes.ts';
import { createWorkspace } from '../support/workspace.ts';
import { spooledEvents } from './tapped.ts';

const STAND_IN = join(PROJECT_ROOT, 'dist', 'turnscope-codex.js');

function folderWithCodex(script) {
  const folder = throwawayFolder();
  writeFiles(folder, { codex: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, 'codex'), 0o755);
  return folder;
}

test("taps npm's launcher with global flags first and no PATH, and names the native process", async () => {
  const { env, project } = await createWorkspace();
  const home = throwawayHome();
  const launcher = join(PROJECT_ROOT, 'test', 'peers', 'node_modules', '.bin', 'codex');
  writeFiles(home, { 'settings.env': `TURNSCOPE_CODEX=${launcher}` });
  const args = ['-c', 'model="gpt-5.5"', 'app-server', '--listen', 'stdio://'];
  const codex = connectStdio([process.execPath, STAND_IN, ...args], {
    cwd: project,
    env: { ...env, PATH: undefined, TURNSCOPE_HOME: home },
  });
  await codex.client.initialize();
  expect(await codex.close()).toEqual({ code: 0, signal: null });
  const server = (await spooledEvents(home)).find(({ type }) => type === 'server');
  expect(server).toMatchObject({ version: '0.177.4', codexHome: env.CODEX_HOME });
  expect(server.pids.length).toBeGreaterThan(0);
});

test.each(['--version', 'app-server --help'])(
  'codex %s gives just what Codex gives, and leaves no trace',
  async (args) => {
    const home = throwawayFolder();
    const env = { ...(await createWorkspace()).env, TURNSCOPE_HOME: home, TURNSCOPE_CODEX: codexPath() };
    const direct = await runProcess([codexPath(), ...args.split(' ')], { env });
    expect(await runProcess([STAND_IN, ...args.split(' ')], { env })).toEqual(direct);
    expect(filesHolding(home, '')).toEqual([]);
  },
);

test('never takes itself for Codex, by link, copy or script, and counts untraced launches by subcommand only', async () => {
  const [linked, copied] = [throwawayFolder(), throwawayFolder()];
  symlinkSync(STAND_IN, join(linked, 'codex'));
  copyFileSync(STAND_IN, join(copied, 'codex'));
  const shim = folderWithCodex(`exec node "${STAND_IN}" "$@"`);
  const real = folderWithCodex('echo "real $*"; exit 6');
  const home = throwawayHome();
  const env = { TURNSCOPE_HOME: home, PATH: [shim, linked, copied, real, dirname(process.execPath)].join(delimiter) };
  expect(await runProcess(['codex', 'exec', 'CANARY'], { env })).toMatchObject({
    code: 6,
    stdout: 'real exec CANARY\n',
    stderr: '',
  });
  await runProcess(['codex', 'e', 'CANARY'], { env: { ...env, TURNSCOPE_CODEX: STAND_IN } });
  await runProcess(['codex', 'CANARY'], { env });
  expect(readUntracedLaunches(stateFolderAt(home))).toEqual([
    { subcommand: 'exec', count: 2 },
    { subcommand: 'interactive', count: 1 },
  ]);
});

test('a wrong TURNSCOPE_CODEX is named', async () => {
  const result = await runProcess([STAND_IN, '--version'], {
    env: { TURNSCOPE_HOME: throwawayHome(), TURNSCOPE_CODEX: '/no/codex' },
  });
  expect(result).toMatchObject({
    code: 127,
    stdout: '',
    stderr: expect.stringMatching(/TURNSCOPE_CODEX.*\/no\/codex/),
  });
});

import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { connectStdio, driveTurns } from '../support/codex-session.ts';
import { throwawayHome } from '../support/collector.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { say, step } from '../support/model-script.ts';
import { codexPath, PROJECT_ROOT } from '../support/paths.ts';
import { runProcess, startProcess } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { createWorkspace } from '../support/workspace.ts';

async function npm(cwd, args, env = {}) {
  const { code, stdout, stderr } = await runProcess(['npm', ...args], { cwd, env: { ...process.env, ...env } });
  expect(code, stderr).toBe(0);
  return stdout;
}

/** Packs a copy with no scripts, since `prepare` would rebuild `dist/` under the other tests. */
async function pack() {
  const copy = throwawayFolder();
  for (const path of [...manifest.files, 'README.md'])
    cpSync(join(PROJECT_ROOT, path), join(copy, path), { recursive: true });
  writeFileSync(join(copy, 'package.json'), JSON.stringify({ ...manifest, scripts: {} }));
  const [{ filename, files }] = JSON.parse(await npm(copy, ['pack', '--json']));
  return { tarball: join(copy, filename), paths: files.map(({ path }) => path) };
}

test('the tarball installs with no compiler, and its demo, dashboard, tap and stand-in work', async () => {
  const { tarball, paths } = await pack();
  expect(paths.filter((path) => /\.(ts|map)$/.test(path))).toEqual([]);
  const folder = join(throwawayFolder(), 'with a space');
  writeFiles(folder, { 'package.json': '{}' });
  await npm(folder, ['install', '--prefer-offline', '--no-audit', tarball], { CC: 'false', CXX: 'false' });
  const bin = (name) => join(folder, 'node_modules', '.bin', name);

  const demo = startProcess([bin('turnscope'), 'demo'], { env: { TMPDIR: throwawayFolder() } });
  const [, demoUrl, token] = await demo.printed(/(http\S+)\/#token=(\S+)\n/);
  await until(
    async () =>
      (await (await fetch(`${demoUrl}/api/turns`, { headers: { authorization: `Bearer ${token}` } })).json()).turns
        .length,
  );
  demo.child.kill('SIGTERM');
  await demo.exited;

  const env = { TURNSCOPE_HOME: throwawayHome(), TURNSCOPE_CODEX: codexPath() };
  const [, url] = await startProcess([bin('turnscope'), 'serve', '--port', '0'], { env }).printed(/(http\S+)\/#token=/);
  const [, script] = /src="(\/assets\/[^"]+)"/.exec(await (await fetch(url)).text());
  expect((await fetch(url + script)).headers.get('content-type')).toContain('javascript');

  for (const launcher of [[bin('turnscope'), 'wrap', '--', codexPath()], [bin('turnscope-codex')]]) {
    const workspace = await createWorkspace();
    const { client, close } = connectStdio([...launcher, 'app-server'], {
      cwd: workspace.project,
      env: { ...workspace.env, ...env },
    });
    await client.initialize();
    const { startThread, runTurn } = driveTurns(client, workspace);
    const { id } = await runTurn(await startThread(), 'Say hello.', [step(0, say('Hello.'))]);
    await close();
    await until(async () => {
      const { stdout } = await runProcess([bin('turnscope'), 'turns', '--json'], { env });
      return JSON.parse(stdout).some((turn) => turn.id === id && turn.status === 'completed');
    });
  }
});

test('every run-time dependency is loaded by the built program', () => {
  const dist = join(PROJECT_ROOT, 'dist');
  const code = readdirSync(dist)
    .filter((name) => name.endsWith('.js'))
    .map((name) => readFileSync(join(dist, name), 'utf8'))
    .join();
  const isLoaded = (name) => new RegExp(`\\("${name}["/]`).test(code);
  expect(Object.keys(manifest.dependencies).filter((name) => !isLoaded(name))).toEqual([]);
});

test.each(['package-lock.json', 'test/peers/package-lock.json'])('%s names no registry host', (path) => {
  expect(readFileSync(join(PROJECT_ROOT, path), 'utf8')).not.toContain('"resolved"');
});

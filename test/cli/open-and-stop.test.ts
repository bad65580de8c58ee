import { chmodSync, existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { runTurnscope, startCollector } from '../support/collector.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';

test('open --print prints only the sign-in link', async () => {
  const collector = await startCollector();
  expect(await collector.cli('open', '--print')).toMatchObject({
    code: 0,
    stdout: `${collector.url}/#token=${collector.readToken}\n`,
  });
});

test.runIf(process.platform === 'linux')('open hands the browser a private file, never the token', async () => {
  const collector = await startCollector();
  const folder = throwawayFolder();
  const [browser, opened] = [join(folder, 'browser'), join(folder, 'opened')];
  writeFiles(folder, { browser: `#!/bin/sh\necho "$@" > "${opened}"\n` });
  chmodSync(browser, 0o700);

  await runTurnscope(['open'], { ...collector.env, BROWSER: browser, HOME: folder });
  const file = await until(() => existsSync(opened) && readFileSync(opened, 'utf8').trim());
  expect(file).toBe(join(collector.home, 'sign-in.html'));
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, 'utf8')).toContain(`url=${collector.signInUrl}"`);
});

test('when stop returns, another collector can take the folder and the port', async () => {
  const collector = await startCollector();
  const { exited } = collector.process;

  expect(await collector.cli('stop')).toMatchObject({ code: 0, stdout: 'The collector has stopped.\n' });
  await startCollector({ home: collector.home, args: ['--port', new URL(collector.url).port] });
  expect(await exited).toEqual({ code: 0, signal: null });
});

test('TURNSCOPE_URL and TURNSCOPE_TOKEN reach a collector elsewhere', async () => {
  const collector = await startCollector();
  const run = (token, ...args) => runTurnscope(args, { TURNSCOPE_URL: `${collector.url}/`, TURNSCOPE_TOKEN: token });

  expect(await run(collector.readToken, 'turns', '--json')).toMatchObject({ code: 0, stdout: '[]\n' });
  for (const token of ['wrong', collector.sendToken]) {
    expect(await run(token, 'status', '--check')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('readToken'),
    });
  }
  expect(await run(collector.readToken, 'stop')).toMatchObject({ code: 0 });
  expect(await run(collector.readToken, 'status', '--check')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No collector answers'),
  });
});

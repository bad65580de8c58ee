import { expect, test } from 'vitest';
import { runTurnscope, throwawayHome } from '../support/collector.ts';
import { writeFiles } from '../support/folders.ts';
import { startLocalServer } from '../support/local-server.ts';
import { startProcess } from '../support/processes.ts';

test('every command has help with an example', async () => {
  const { stdout } = await runTurnscope(['--help']);
  const names = [...stdout.matchAll(/^ {2}([a-z]+) .* {2}/gm)]
    .map(([, name]) => name)
    .filter((name) => name !== 'help');
  expect(names).toEqual(
    expect.arrayContaining(['serve', 'stop', 'wrap', 'demo', 'status', 'turns', 'why', 'signals', 'open']),
  );
  for (const name of names) {
    const help = await runTurnscope([name, '--help']);
    expect(help).toMatchObject({ code: 0, stdout: expect.stringContaining(`Examples:\n  turnscope ${name}`) });
  }
});

test('a mistyped command suggests the right one, with an exit code that does not mean stuck', async () => {
  expect(await runTurnscope(['staus', '--check'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Did you mean status?'),
  });
});

test('with no collector, commands say how to start one', async () => {
  const advice = expect.stringMatching(/^turnscope: No collector is running.*turnscope serve.*\n$/);
  expect(await runTurnscope(['turns', '--json'])).toMatchObject({ code: 1, stdout: '', stderr: advice });
  expect(await runTurnscope(['status', '--check'])).toMatchObject({ code: 2, stdout: '', stderr: advice });
  expect(await runTurnscope(['stop'])).toMatchObject({ code: 0, stdout: 'No collector is running.\n' });
});

test("a dead collector's token is not sent to whatever has its port now", async () => {
  const requests = [];
  const { url } = await startLocalServer((request, response) => response.end(requests.push(request.url) && '{}'));
  const { child, exited } = startProcess([process.execPath, '-e', '0']);
  await exited;
  const home = throwawayHome();
  writeFiles(home, { 'collector.json': JSON.stringify({ url, pid: child.pid, readToken: 'read', sendToken: 'send' }) });

  for (const args of [['status'], ['open', '--print'], ['stop']]) {
    const { stdout, stderr } = await runTurnscope(args, { TURNSCOPE_HOME: home });
    expect(stdout + stderr).toContain('No collector is running');
  }
  expect(requests).toEqual([]);
});

test('another program at TURNSCOPE_URL is never taken for a stuck turn', async () => {
  const bodies = ['<html>', '{"hello":"world"}'];
  const { url } = await startLocalServer((_request, response) => response.end(bodies.shift()));
  const check = () => runTurnscope(['status', '--check'], { TURNSCOPE_URL: url });
  expect(await check()).toMatchObject({ code: 2, stderr: expect.stringContaining('Check TURNSCOPE_URL.') });
  expect(await check()).toMatchObject({ code: 2 });
});

test.each([
  [{ TURNSCOPE_URL: 'localhost:1' }, 'such as http://'],
  [{ TURNSCOPE_URL: 'http://127.0.0.1:1/#token=secret' }, 'Give http://127.0.0.1:1, and any token in TURNSCOPE_TOKEN'],
  [{ TURNSCOPE_URL: 'http://127.0.0.1:1', TURNSCOPE_TOKEN: 'secret…' }, 'TURNSCOPE_TOKEN holds a character'],
])('%j is refused by name', async (env, advice) => {
  const { stderr } = await runTurnscope(['status'], env);
  expect(stderr).toContain(advice);
  expect(stderr).not.toContain('secret');
});

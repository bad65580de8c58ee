import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { startOnTerminal } from '../support/terminal.ts';
import { until } from '../support/until.ts';

const MINUTE_MS = 60_000;

async function waitForApproval(collector, minutesAgo, command, options) {
  const turn = fakeTurn(options);
  const atMs = Date.now() - minutesAgo * MINUTE_MS;
  await collector.send(fakeTap().batch([...turn.start(atMs), ...turn.askApproval(atMs + 100, command)]));
  await until(async () => (await collector.turnDetail(turn.turnId)).tracks[0].turn.diagnosis);
  return turn;
}

async function loseConnection(collector) {
  const turn = fakeTurn({ prompt: 'Upgrade the database.' });
  const atMs = Date.now();
  await collector.send(fakeTap().batch([...turn.start(atMs - 500), { type: 'closed', atMs, signal: 'SIGKILL' }]));
  await until(async () => (await collector.turnDetail(turn.turnId)).tracks[0].turn.diagnosis);
  return turn;
}

test('status lists who needs you, oldest first, then what is stuck and what is running', async () => {
  const collector = await startCollector();
  expect((await collector.cli('status')).stdout).toMatch(/Nothing needs you.*\n\n.*turnscope wrap/);

  const newer = await waitForApproval(collector, 2, 'npm publish');
  const older = await waitForApproval(collector, 30, 'git push');
  const lost = await loseConnection(collector);

  const { code, stdout } = await collector.cli('status');
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /^Needs you\n.*awaiting-approval for (29|30)m.*> git push.*> npm publish.*\nStuck\n.*connection-lost.*\nRunning\n/s,
  );
  expect(stdout).toContain('2 running turns');
  expect(stdout.match(/Approve or decline/g)).toHaveLength(1);
  const { attention } = JSON.parse((await collector.cli('status', '--json')).stdout);
  expect(attention.map(({ id }) => id)).toEqual([older.turnId, newer.turnId, lost.turnId]);
});

test("status shows a live thread's failed turn until the thread goes on", async () => {
  const collector = await startCollector();
  const [tap, atMs] = [fakeTap(), Date.now()];
  const failed = fakeTurn({ prompt: 'Upgrade the database.' });
  await collector.send(
    tap.batch([...failed.start(atMs - 900), ...failed.end(atMs - 500, { kind: 'usageLimitExceeded' })]),
  );
  const { stdout } = await collector.cli('status');
  expect(stdout).toMatch(/^Failed\n.*\n.*usageLimitExceeded +Upgrade the database/);
  expect(stdout).not.toContain('Nothing needs you');

  await collector.send(tap.batch(fakeTurn({ threadId: failed.threadId }).start(atMs)));
  expect((await collector.cli('status')).stdout).toMatch(/^Running/);
});

test('status --check fails only for what is stuck and not dismissed', async () => {
  const collector = await startCollector();
  const check = async () => (await collector.cli('status', '--check')).code;
  await waitForApproval(collector, 1, 'git push');
  expect(await check()).toBe(0);

  const { turnId } = await loseConnection(collector);
  expect(await check()).toBe(1);

  expect((await collector.cli('dismiss', turnId.slice(0, 13), '--for', '30 min')).stdout).toContain('for 30m');
  expect(await check()).toBe(0);
  expect((await collector.cli('status')).stdout).toContain('1 dismissed');
  expect((await collector.cli('why')).stdout).toContain('awaiting-approval');

  await collector.cli('dismiss', turnId, '--for', '0');
  expect(await check()).toBe(1);
  expect(await collector.cli('dismiss', 'nothing')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('turnscope status'),
  });

  await collector.kill();
  expect(await check()).toBe(2);
});

test('status warns of a nearly full context window and rate limit, and shows sessions and threads with no turn', async () => {
  const collector = await startCollector();
  const atMs = Date.now();
  const turn = fakeTurn();
  const windows = [
    { name: 'primary', usedPercent: 93, resetsAtMs: atMs + 90 * MINUTE_MS },
    { name: 'secondary', usedPercent: 12 },
  ];
  const refused = {
    id: '1',
    method: 'turn/start',
    intent: 'prompt',
    trace: { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), flags: 1 },
  };
  const refusingTap = fakeTap();
  await collector.send(
    fakeTap().batch([
      ...turn.start(atMs),
      ...turn.usage(atMs, { input: 89_000, output: 1000 }, 100_000),
      { type: 'rate-limits', atMs, windows },
    ]),
    fakeTap({ mode: 'watch' }).batch([
      { type: 'thread', atMs, threadId: 'watched', name: 'Tidy the docs' },
      { type: 'thread-status', atMs, threadId: 'watched', status: 'active' },
    ]),
    refusingTap.batch([
      { type: 'request', atMs, ...refused },
      { type: 'response', atMs, id: '1', error: { code: -32600, message: 'Not initialized' } },
    ]),
  );
  await until(async () => (await collector.board()).sessions.some(({ diagnosis }) => diagnosis));

  const { stdout } = await collector.cli('status');
  expect(stdout).toContain('context window is 90% full, at 90k of 100k tokens');
  expect(stdout).toMatch(/primary rate limit is 93% used, and resets in 1h 2\dm/);
  expect(stdout).not.toContain('secondary');
  expect(stdout).toMatch(/status only.*Tidy the docs/s);
  expect(stdout).toMatch(/turn-refused.*> Not initialized/s);
  expect((await collector.cli('why', refusingTap.session.id.slice(0, 13))).stdout).toContain('> Not initialized');
});

test('why explains the worst turn, or the one named by the start of its id or its trace id', async () => {
  const collector = await startCollector();
  expect((await collector.cli('why')).stdout).toContain('Nothing needs you');

  const waiting = await waitForApproval(collector, 5, 'git push', { turnId: 'turn-waiting', prompt: 'Ship it.' });
  const { stdout } = await collector.cli('why');
  expect(stdout).toMatch(
    /^Ship it\.\n\nawaiting-approval for [45]m.*> git push.*Last events.*Waterfall.*exec_command.*█.*\[open\] git push/s,
  );
  expect(stdout).toContain(waiting.threadId);
  const [link] = /http\S+/.exec(stdout);
  expect(link).toBe(`${collector.url}/turns/turn-waiting`);
  for (const typed of [link, waiting.threadId.slice(0, 13).toUpperCase()]) {
    expect(JSON.parse((await collector.cli('why', typed, '--json')).stdout).id).toBe('turn-waiting');
  }

  const failed = fakeTurn({ turnId: 'turn-failed' });
  const atMs = Date.now() - MINUTE_MS;
  await collector.send(
    fakeTap().batch([
      ...failed.start(atMs),
      ...failed.startCommand(atMs + 1000, 'npm test'),
      ...failed.endCommand(atMs + 4000, 'npm test', 'command', 1),
      ...failed.end(atMs + 5000, { kind: 'usageLimitExceeded', message: 'Try again at 5.' }),
    ]),
  );
  const byTrace = await collector.cli('why', failed.traceId);
  expect(byTrace.stdout).toMatch(
    /failed: usageLimitExceeded\n +> Try again at 5\..*5\.0s: waiting 0ms, tool 3\.0s.*\[exit 1\] npm test/s,
  );
  expect(JSON.parse((await collector.cli('why', 'turn-f', '--json')).stdout)).toMatchObject({
    id: 'turn-failed',
    diagnosis: null,
  });

  const lost = await loseConnection(collector);
  expect(JSON.parse((await collector.cli('why', '--json')).stdout)).toMatchObject({
    id: lost.turnId,
    diagnosis: { code: 'connection-lost' },
  });
  expect(await collector.cli('why', 'turn-')).toMatchObject({ code: 1, stdout: '' });
  expect((await collector.cli('why', '../now')).stderr).toContain('No turn has the id "../now"');
});

test('session text cannot steer the terminal, and JSON gives it back unchanged', async () => {
  const collector = await startCollector();
  const text = 'a\x1b[2J\x1b]0;title\x07\x9b31m\u202eb\rc';
  await waitForApproval(collector, 1, text, { prompt: text, cwd: `/home/${text}`, turnId: text });

  for (const args of [['status'], ['why'], ['turns'], ['turns', '--json'], ['dismiss', text], ['why', `${text}?`]]) {
    const { stdout, stderr } = await collector.cli(...args);
    expect(stdout + stderr).toContain('title');
    expect((stdout + stderr).replaceAll('\n', '')).not.toMatch(/[\p{Control}\p{Bidi_Control}]/u);
  }
  expect(JSON.parse((await collector.cli('turns', '--json')).stdout)[0].prompt).toBe(text);
});

test('on a terminal, status is coloured unless NO_COLOR is set, and fits the width', async (context) => {
  const collector = await startCollector();
  await waitForApproval(collector, 1, 'git push', { prompt: 'A very long prompt. '.repeat(10) });
  const show = async (env) => {
    const { exited, output } = startOnTerminal(context, turnscopeCommand('status'), { ...collector.env, ...env }, 70);
    await exited;
    return output.stdout;
  };

  const coloured = await show({});
  expect(coloured).toContain('\x1b[33mawaiting-approval');
  expect(
    Math.max(
      ...stripVTControlCharacters(coloured)
        .split('\r\n')
        .map((line) => line.length),
    ),
  ).toBe(70);
  expect(await show({ NO_COLOR: '1' })).not.toContain('\x1b');
});

test('status --watch follows changes, outlives the collector, and gives the screen back on Ctrl-C', async (context) => {
  const collector = await startCollector();
  const watch = startOnTerminal(context, turnscopeCommand('status', '--watch'), collector.env);
  await watch.printed(/Nothing needs you/);
  await collector.kill();
  await watch.printed(/No collector/);
  await collector.restart();
  await waitForApproval(collector, 1, 'git push');
  await watch.printed(/awaiting-approval/);

  watch.child.stdin.write('\x03');
  expect((await watch.exited).code).toBe(130);
  expect(watch.output.stdout.endsWith('\x1b[?25h\x1b[?1049l')).toBe(true);
});

import { DatabaseSync } from '@photostructure/sqlite';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { spoolSize } from '../../collector/tap/spool.ts';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { runTurnscope, startCollector, throwawayHome } from '../support/collector.ts';
import { filesHolding } from '../support/folders.ts';
import { until } from '../support/until.ts';
import { closed, DAY_MS, exportThatIsDown, pastSession, wholeTurn } from './history.ts';
import { freshTake, startReplayingTap } from './replaying-tap.ts';

/** The search index keeps words in lower case, and without the start that they share with the word before. */
const CANARY = 'zzcanary';
const tracesIn = (home) => filesHolding(home, CANARY.slice(2));
const SECRET_THREAD = { threadId: 'secret', prompt: `Ask ${CANARY}.`, cwd: `/home/user/${CANARY}` };
const withCanary = (line) => line.replace(/Have a sub-agent|Report how|Check which/g, `${CANARY} $&`);

/** Content in each place that can hold some. The session ends with its last turn lost, which keeps all in memory. */
function secretEvents(atMs) {
  const { threadId } = SECRET_THREAD;
  const trace = { traceId: 'a'.repeat(32), spanId: 'b'.repeat(16), flags: 1 };
  const [failed, lost] = [fakeTurn(SECRET_THREAD), fakeTurn(SECRET_THREAD)];
  return [
    { type: 'thread', atMs, threadId, name: CANARY, branch: CANARY },
    ...wholeTurn(atMs, SECRET_THREAD, `echo ${CANARY}`),
    { type: 'thread', atMs: atMs + 5, threadId: 'child', parentThreadId: threadId },
    ...wholeTurn(atMs + 5, { ...SECRET_THREAD, threadId: 'child' }),
    ...failed.start(atMs + 10),
    ...failed.end(atMs + 11, { kind: 'other', message: CANARY }),
    {
      type: 'request',
      atMs: atMs + 12,
      id: '1',
      method: 'turn/start',
      intent: 'prompt',
      threadId,
      preview: CANARY,
      trace,
    },
    { type: 'response', atMs: atMs + 13, id: '1', error: { code: -32600, message: CANARY } },
    ...lost.start(atMs + 20),
    ...lost.askApproval(atMs + 21, `rm ${CANARY}`),
    { type: 'closed', atMs: atMs + 22, exitCode: 1, stderr: CANARY },
  ];
}

test.each([
  ['a thread', ['secret'], 'running'],
  ['a thread', ['secret'], 'killed'],
  ['a time', ['--before', '10m'], 'running'],
  ['a time', ['--before', '10m'], 'killed'],
])('forgetting %s (%j) with the collector %s leaves no byte of it, and all else', async (_, args, state) => {
  const collector = await startCollector({ env: { ...(await exportThatIsDown()), TURNSCOPE_EXPORT_CONTENT: 'true' } });
  await collector.send(fakeTap().batch(secretEvents(Date.now() - 20 * 60_000)), pastSession(100, Date.now() - 60_000));
  expect(await collector.turns(`search=${CANARY}`)).toHaveLength(4);
  expect(tracesIn(collector.home)).not.toEqual([]);

  if (state === 'killed') await collector.kill();
  expect(await collector.cli('forget', ...args)).toMatchObject({ code: 0, stdout: expect.stringContaining('4 turns') });
  expect(tracesIn(collector.home)).toEqual([]);

  if (state === 'killed') await collector.restart();
  await collector.flush();
  expect(JSON.stringify(await collector.board())).not.toContain(CANARY);
  expect(await collector.turns('limit=1000')).toHaveLength(100);
  expect((await collector.api('/api/health')).export.backlogSpans).toBeGreaterThan(300);
  await collector.kill('SIGTERM');
  expect(tracesIn(collector.home)).toEqual([]);
});

test('a thread that is only in the spool goes with its sub-agent, and raises no alarm', async () => {
  const home = throwawayHome();
  const env = { TURNSCOPE_HOME: home };
  const [secret, other] = [freshTake('0.177.4/subagent-approval', withCanary), freshTake('0.177.4/plain-answer')];
  const tap = await startReplayingTap(env);
  await tap.play(secret.frames);
  await tap.play(other.frames);
  await tap.close();
  expect(tracesIn(home)).not.toEqual([]);

  expect(await runTurnscope(['forget', 'no-such-thread'], env)).toMatchObject({
    stderr: expect.stringContaining('No such thread'),
  });
  expect(await runTurnscope(['forget', secret.threadId], env)).toMatchObject({ code: 0 });
  expect(tracesIn(home)).toEqual([]);

  const collector = await startCollector({ home });
  await collector.flush();
  expect(await collector.turns()).toMatchObject([{ threadId: other.threadId, status: 'completed' }]);
  expect(await collector.api('/api/signals')).toEqual([]);
  expect((await collector.request(`/api/threads/${secret.threadId}`)).status).toBe(404);
});

test('what a live tap had spooled does not come back, and the tap goes on', async () => {
  const home = throwawayHome();
  const [secret, later] = [freshTake('0.177.4/approval-accepted', withCanary), freshTake('0.177.4/plain-answer')];
  const tap = await startReplayingTap({ TURNSCOPE_HOME: home });
  await tap.play(secret.frames);
  await until(() => spoolSize(stateFolderAt(home)).batches > 0);
  expect(await runTurnscope(['forget', secret.threadId], { TURNSCOPE_HOME: home })).toMatchObject({ code: 0 });

  const collector = await startCollector({ home });
  await tap.play(later.frames);
  await tap.close();
  await collector.flush();
  expect(await collector.turns()).toMatchObject([{ threadId: later.threadId }]);
  expect(await collector.api('/api/signals')).toEqual([]);
  expect(tracesIn(home)).toEqual([]);
});

test('what a cut-off tap still held is kept out, across a restart and with its clock hours ahead', async () => {
  const collector = await startCollector();
  const tapNowMs = () => Date.now() + DAY_MS / 4;
  const tap = fakeTap();
  const send = (events) => collector.api(`/v1/events?sentAtMs=${tapNowMs()}`, tap.batch(events), collector.sendToken);
  await send(wholeTurn(tapNowMs() - 2000, SECRET_THREAD));
  const held = wholeTurn(tapNowMs() - 1000, SECRET_THREAD);

  await collector.api('/api/forget', { threadId: 'secret' });
  await collector.restart();
  await send(held);
  expect(await collector.turns()).toEqual([]);

  await send(wholeTurn(tapNowMs(), { threadId: 'secret', prompt: 'Start afresh.' }));
  expect(await collector.turns()).toMatchObject([{ prompt: 'Start afresh.' }]);
  expect(tracesIn(collector.home)).toEqual([]);
});

test('a running turn is never forgotten, and late events from a forgotten time still end it', async () => {
  const collector = await startCollector();
  const [tap, running] = [fakeTap(), fakeTurn({ threadId: 'busy' })];
  const atMs = Date.now() - 5000;
  await collector.send(tap.batch(running.start(atMs), atMs));

  expect(await collector.cli('forget', 'busy')).toMatchObject({ stderr: expect.stringContaining('still running') });
  expect(await collector.api('/api/forget', { beforeMs: Date.now() + DAY_MS })).toEqual({ turns: 0 });
  await collector.send(
    tap.batch([...running.end(atMs + 1), ...wholeTurn(atMs + 2, SECRET_THREAD), ...closed(atMs + 9)]),
  );
  await collector.send(fakeTap().batch(wholeTurn(Date.now(), { prompt: 'Still kept.' })));
  expect(tracesIn(collector.home)).toEqual([]);

  await collector.restart();
  await until(async () => (await collector.turns()).length === 1);
  expect(await collector.turns()).toMatchObject([{ prompt: 'Still kept.' }]);
});

test('threads whose rows have shared pages, and been moved between them, leave no byte either', async () => {
  const collector = await startCollector();
  const draws = fc.sample(fc.noBias(fc.tuple(fc.nat(11), fc.nat(380), fc.nat(60_000))), { seed: 7, numRuns: 600 });
  const wordOf = (thread) => `${CANARY}-${thread}-`;
  const batches = draws.map(([thread, size, agoMs]) => {
    const options = {
      threadId: `thread-${thread}`,
      cwd: `/${size}${wordOf(thread)}`,
      prompt: wordOf(thread).padEnd(size),
    };
    const atMs = Date.now() - 70_000 + agoMs;
    return fakeTap().batch([...wholeTurn(atMs, options, options.prompt), ...closed(atMs + 4)]);
  });
  while (batches.length > 0) await Promise.all(batches.splice(0, 30).map((batch) => collector.send(batch)));
  for (let thread = 0; thread < 10; thread++) {
    await collector.api('/api/forget', { threadId: `thread-${thread}` });
    expect(filesHolding(collector.home, wordOf(thread))).toEqual([]);
  }
});

test('forget says so when it cannot be thorough', async () => {
  const collector = await startCollector();
  await collector.send(fakeTap().batch(secretEvents(Date.now() - 60_000)));
  expect((await collector.cli('forget', 'child')).stderr).toContain('sub-agent of thread secret');

  const reader = new DatabaseSync(stateFolderAt(collector.home).storeFile, { readOnly: true });
  reader.exec('BEGIN; SELECT count(*) FROM turns');
  const { stderr } = await collector.cli('forget', 'secret');
  expect(stderr).toContain('another program is reading');
  reader.close();
  const retry = /`turnscope (.*)`/.exec(stderr)[1];
  expect(await collector.cli(...retry.split(' '))).toMatchObject({ code: 0 });
  expect(tracesIn(collector.home)).toEqual([]);
});

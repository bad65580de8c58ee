import { once } from 'node:events';
import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { startProcess } from '../support/processes.ts';

const HOUR_MS = 3_600_000;

/** `old` took 90 s two days ago, `failed` 2 s an hour ago, and `open` still runs. */
async function collectorWithTurns() {
  const collector = await startCollector();
  const [oldMs, failedMs] = [Date.now() - 48 * HOUR_MS, Date.now() - HOUR_MS];
  const old = fakeTurn({
    turnId: 'old',
    threadId: 'old-thread',
    prompt: 'Rename a & b.',
    cwd: '/home/user/docs & more',
  });
  const failed = fakeTurn({ turnId: 'failed', threadId: 'failed-thread', model: 'gpt-5.4' });
  await collector.send(
    fakeTap({ label: 'DOC-7' }).batch([
      ...old.start(oldMs),
      ...old.usage(oldMs + 1000, { input: 12_000, output: 300 }),
      ...old.end(oldMs + 90_000),
    ]),
    fakeTap().batch([...failed.start(failedMs), ...failed.end(failedMs + 2000, { kind: 'other' })]),
    fakeTap().batch(fakeTurn({ turnId: 'open', threadId: 'open-thread' }).start(Date.now())),
  );
  const ids = async (...args) =>
    JSON.parse((await collector.cli('turns', '--json', ...args)).stdout).map(({ id }) => id);
  return { collector, ids };
}

test('turns lists, filters and sorts', async () => {
  const { collector, ids } = await collectorWithTurns();

  expect(await ids()).toEqual(['open', 'failed', 'old']);
  expect(await ids('--reverse', '--limit', '2')).toEqual(['old', 'failed']);
  expect(await ids('--status', 'Failed')).toEqual(['failed']);
  expect(await ids('--since', '1d', '--before', '30m')).toEqual(['failed']);
  expect(await ids('--project', 'docs & more', '--label', 'DOC-7', '--search', 'rename')).toEqual(['old']);
  expect(await ids('--min-duration', '80s')).toEqual(['old']);
  expect(await ids('--model', 'gpt-5.4', '--thread', 'failed-thread')).toEqual(['failed']);
  expect(await ids('--label', 'doc-7', '--thread', 'OLD-THRE')).toEqual(['old']);
  expect((await collector.cli('turns', '--project', 'carts')).stdout).toContain('for example: cart, docs & more.');
  expect(await ids('--sort', 'tokens', '--limit', '1')).toEqual(['old']);

  const { stdout } = await collector.cli('turns');
  expect(stdout).toMatch(
    /^old +\d{4}-\d\d-\d\d \d\d:\d\d:\d\d +completed +1m 30s +docs & more +12\.3k .*Rename a & b\.$/m,
  );
  expect(stdout).toMatch(/^failed .* 2\.0s +cart +- +- /m);
  expect((await collector.cli('turns', '--status', 'lost')).stdout).toBe('No turn matches these filters.\n');
  expect(await collector.cli('turns', '--status', 'broken')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('one of running'),
  });
});

test('a list longer than a page reaches a pipe whole, and a reader may leave early', async () => {
  const collector = await startCollector();
  const count = LIMITS.pageRows + 5;
  const events = Array.from({ length: count }, (_, index) => {
    const turn = fakeTurn({ turnId: `turn-${index}`, threadId: 'thread' });
    const atMs = Date.now() - HOUR_MS + index * 1000;
    return [...turn.start(atMs), ...turn.end(atMs + 500)];
  });
  await collector.send(fakeTap().batch(events.flat()));

  const turns = JSON.parse((await collector.cli('turns', '--json', '--limit', '5000')).stdout);
  expect(turns.map(({ id }) => id)).toEqual(events.map((_, index) => `turn-${count - 1 - index}`));

  const { child, exited, output } = startProcess(turnscopeCommand('turns', '--json', '--limit', '5000'), {
    env: collector.env,
  });
  await once(child.stdout, 'data');
  child.stdout.destroy();
  expect(await exited).toEqual({ code: 0, signal: null });
  expect(output.stderr).toBe('');
});

test('forget deletes by age or by thread, and nothing when it is unsure', async () => {
  const { collector, ids } = await collectorWithTurns();

  for (const args of [[], ['--before', '01/02/2099'], ['old-thread', '--before', '1d'], ['open-thread'], ['old-']]) {
    expect(await collector.cli('forget', ...args)).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^turnscope: /),
    });
  }
  expect(await ids()).toEqual(['open', 'failed', 'old']);

  expect((await collector.cli('forget', '--before', '1d')).stdout).toContain('Forgot 1 turn from before');
  expect(await ids()).toEqual(['open', 'failed']);
  expect((await collector.cli('forget', 'failed-thread')).stdout).toContain('its 1 turn');
  expect(await ids()).toEqual(['open']);
});

test('signals tells what was reported from what was inferred', async () => {
  const collector = await startCollector();
  expect((await collector.cli('signals')).stdout).toContain('not proof');

  const tap = fakeTap();
  await collector.send(
    tap.batch([{ type: 'log', atMs: Date.now(), kind: 'queue-full', detail: 'A queue was full.', count: 7 }]),
  );

  expect((await collector.cli('signals')).stdout).toMatch(/queue-full +reported +7 .*A queue was full/);
  expect(JSON.parse((await collector.cli('signals', '--json')).stdout)).toMatchObject([
    { kind: 'queue-full', evidence: 'reported', count: 7, sessionId: tap.session.id },
  ]);
});

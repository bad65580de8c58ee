import { expect, test } from 'vitest';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { until } from '../support/until.ts';
import { DAY_MS, exportThatIsDown, pastSession, storeBytes } from './history.ts';

const KEEP_ALL = { TURNSCOPE_RETAIN_FOR: '365d' };

async function openTurnSince(collector, atMs) {
  const turn = fakeTurn();
  await collector.send(fakeTap().batch([...turn.start(atMs), ...turn.askApproval(atMs, 'make deploy')]));
  return turn.turnId;
}

test('by default turns go after 30 days, their space with them, but never an open one', async () => {
  const collector = await startCollector({ env: KEEP_ALL });
  const openId = await openTurnSince(collector, Date.now() - 40 * DAY_MS);
  const old = pastSession(1000, Date.now() - 31 * DAY_MS);
  await collector.send(old, pastSession(5, Date.now() - 29 * DAY_MS));
  await collector.kill('SIGTERM');
  expect(storeBytes(collector.home)).toBeGreaterThan(5e6);

  await collector.restart({ env: {} });
  await until(() => storeBytes(collector.home) < 400e3);
  const turns = await collector.turns();
  expect(turns.map(({ status }) => status)).toEqual([...Array(5).fill('completed'), 'running']);
  expect(turns.at(-1).id).toContain(openId);
  expect((await collector.request(`/api/sessions/${old.session.id}`)).status).toBe(404);
  expect(await collector.turns(`search=${turns[0].prompt.split(' ')[0]}`)).toMatchObject([{ id: turns[0].id }]);
});

test('over the size limit the oldest turns go, and no more of them than need be', async () => {
  const collector = await startCollector();
  await collector.send(pastSession(1000, Date.now() - DAY_MS));
  const newestFirst = await collector.turns('limit=1000');
  await collector.kill('SIGTERM');
  const fullBytes = storeBytes(collector.home);

  await collector.restart({ env: { TURNSCOPE_RETAIN_SIZE: `${fullBytes / 2e6}MB` } });
  await until(async () => (await collector.turns('limit=1000')).length < 1000);
  // The index of the write-ahead log lies beside the store.
  await until(() => storeBytes(collector.home) <= fullBytes / 2 + 65_536);
  const kept = await collector.turns('limit=1000');
  expect(kept).toEqual(newestFirst.slice(0, kept.length));
  expect(kept.length).toBeGreaterThan(400);
});

test('unsent spans that must go are counted', async () => {
  const env = await exportThatIsDown();
  const collector = await startCollector({ env });
  await collector.send(pastSession(500, Date.now() - DAY_MS));
  await collector.kill('SIGTERM');
  await collector.restart();
  const exportHealth = async () => (await collector.api('/api/health')).export;
  const unsent = await until(async () => (await collector.board()).threads.length === 0 && exportHealth());

  await collector.restart({ env: { ...env, TURNSCOPE_RETAIN_FOR: '1ms' } });
  await until(async () => (await exportHealth()).backlogSpans === 0);
  expect(unsent.backlogSpans).toBeGreaterThan(1500);
  expect((await exportHealth()).lostSpans).toBe(unsent.backlogSpans);
});

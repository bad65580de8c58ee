import { expect, test } from 'vitest';
import { startCollector } from '../support/collector.ts';
import { traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';

const BURST_REQUESTS = 2000;
const MAX_BURSTS = 4;
const OVERLOADED = -32001;

test('a flood gives overloaded, unanswered and queue-full counts that agree with what the client saw', async () => {
  const collector = await startCollector({ args: ['--stall-after', '1s'] });
  const codex = await traceCodex(collector);
  const replies = () => codex.client.received.filter(({ id }) => String(id).startsWith('flood-'));

  let sentCount = 0;
  const send = (count) => {
    const request = () => JSON.stringify({ id: `flood-${sentCount++}`, method: 'thread/loaded/list', params: {} });
    codex.client.send(Array.from({ length: count }, request).join('\n'));
  };
  const refusedCount = () => replies().filter(({ error }) => error?.code === OVERLOADED).length;
  const unansweredCount = () => sentCount - replies().length;
  // Whether Codex refuses a request or drops it is a race, so try again until it has done both.
  for (let burst = 0; burst < MAX_BURSTS && (refusedCount() === 0 || unansweredCount() === 0); burst++) {
    send(BURST_REQUESTS);
    // The burst is over once a request that follows it is served. Those may be refused or dropped too.
    const firstProbe = sentCount;
    await until(() => replies().some(({ id, result }) => result && Number(id.slice(6)) >= firstProbe) || send(1));
  }

  const signalCounts = async () => {
    const signals = JSON.parse((await collector.cli('signals', '--json')).stdout);
    return Object.fromEntries(signals.map(({ kind, evidence, count }) => [`${kind} ${evidence}`, count]));
  };
  await expect
    .poll(
      async () => {
        const counts = await signalCounts();
        return {
          refusedButNotCounted: refusedCount() - counts['overloaded reported'],
          unansweredButNotCounted: unansweredCount() - counts['unanswered-request inferred'],
          hasQueueFull: counts['queue-full reported'] > 0,
        };
      },
      { timeout: 45_000, interval: 250 },
    )
    .toEqual({ refusedButNotCounted: 0, unansweredButNotCounted: 0, hasQueueFull: true });

  // Codex's log may itself drop lines, so its count is a lower bound.
  expect((await signalCounts())['queue-full reported']).toBeLessThanOrEqual(unansweredCount());
  expect(codex.stderr()).not.toContain('queue is full');
});

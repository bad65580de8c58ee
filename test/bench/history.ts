// Every read route and terminal command over a large store, and how long a collector takes to start on it.
import { built, newFolder, sendAll, start, startCollector } from './collector.ts';
import { interleaved, percentile, repeated, report, timedMs } from './measure.ts';
import { openSessions } from './streaming.ts';
import { workload } from './workload.ts';

const DAY_MS = 86_400_000;
/** Below this, a ratio shows the machine's noise and not the store's size. */
const NOISE_MS = 3;

async function filledWith(turnCount) {
  const collector = await startCollector();
  await sendAll(workload(4).sessions({ count: turnCount / 50, turnsEach: 50, spanMs: 28 * DAY_MS }), collector.send);
  // As after a while in use: the query planner has its statistics.
  await collector.kill('SIGTERM');
  return startCollector({ home: collector.home });
}

async function routesOf(collector) {
  const { turns, next } = JSON.parse(await collector.get('/api/turns?limit=1000'));
  const { id, threadId, sessionId, traceId, endedAtMs } = turns.at(-1);
  const chart = (days, more = '') => `charts?fromMs=${Date.now() - days * DAY_MS}&toMs=${Date.now()}${more}`;
  const lists = [
    '',
    'status=failed',
    'status=lost',
    'diagnosis=awaiting-approval',
    'diagnosis=looping',
    'model=gpt-5.4&project=project-3',
    'label=JOB-7&host=host-1',
    'minDurationMs=60000',
    'sort=duration',
    'sort=cost&client=symphony',
    'sort=waiting&status=failed',
    'sort=tokens&order=asc',
    'search=cart',
    'search=flaky+migra',
    'search=nowhere',
    'search=cart&sort=duration',
    'search=cart&project=project-3',
  ];
  return {
    ...Object.fromEntries(
      ['now', 'health', 'facets', 'signals', ...lists.map((query) => `turns?${query}`)].map((path) => [path, path]),
    ),
    'turns, a later page': `turns?cursor=${next}`,
    'turns of a thread': `turns?threadId=${threadId}&order=asc`,
    'turns of a trace id': `turns?search=${traceId}`,
    'turns behind a spike': `turns?endedFromMs=${endedAtMs - DAY_MS / 4}&endedToMs=${endedAtMs}&sort=duration`,
    turn: `turns/${id}`,
    thread: `threads/${threadId}`,
    session: `sessions/${sessionId}`,
    'RPC log': `sessions/${sessionId}/requests`,
    'charts, 3 hours': chart(0.125),
    'charts, a day': chart(1),
    'charts, 30 days': chart(30),
    'charts, a week by project': chart(7, '&groupBy=project'),
    'charts, 30 days by project': chart(30, '&groupBy=project'),
  };
}

async function routes(small, large) {
  const [smallRoutes, largeRoutes] = [await routesOf(small), await routesOf(large)];
  const rows = [];
  for (const name of Object.keys(largeRoutes)) {
    const pairs = await repeated(45, async () => [
      await timedMs(() => small.get(`/api/${smallRoutes[name]}`)),
      await timedMs(() => large.get(`/api/${largeRoutes[name]}`)),
    ]);
    const [smallMs, largeMs] = [0, 1].map((side) =>
      percentile(
        pairs.slice(5).map((pair) => pair[side]),
        95,
      ),
    );
    rows.push({ name, smallMs, largeMs });
  }
  const slowest = rows.toSorted((a, b) => b.largeMs - a.largeMs);
  report(`Slowest of ${rows.length} routes over 100,000 turns, p95`, slowest[0].largeMs, 'ms', { atMost: 100 });
  for (const { name, smallMs, largeMs } of slowest) {
    report(`  ${name}`, largeMs, 'ms', {
      against: '10,000 turns',
      baseline: smallMs,
      atMost: largeMs > NOISE_MS ? 2 : undefined,
    });
  }
}

async function commands(collector) {
  const [{ id }] = JSON.parse(await collector.get('/api/turns?limit=1')).turns;
  const env = { TURNSCOPE_HOME: collector.home, TURNSCOPE_CODEX: '/bin/true' };
  const timing =
    (...args) =>
    async () => ({
      runMs: await timedMs(async () => {
        const { child, closed } = start([process.execPath, ...args], env);
        child.stdout.resume();
        await closed;
        if (child.exitCode !== 0) throw new Error(`${args} exited with ${child.exitCode}`);
      }),
    });
  const turnscope = built('turnscope');
  const { node, ...times } = await interleaved(21, {
    node: timing('-e', '0'),
    status: timing(turnscope, 'status'),
    turns: timing(turnscope, 'turns'),
    why: timing(turnscope, 'why', id),
    'turnscope-codex --version, with no Codex time': timing(built('turnscope-codex'), '--version'),
  });
  for (const [name, { runMs }] of Object.entries(times))
    report(name, runMs, 'ms', { against: 'node -e 0', baseline: node.runMs, atMost: 2.5 });
}

async function readiness(collector) {
  await openSessions(collector, 1000);
  await collector.kill();
  const timing = (home) => async () => {
    const startMs = performance.now();
    const started = await startCollector({ home });
    const readyMs = performance.now() - startMs;
    await started.kill();
    return { readyMs };
  };
  const { full, empty } = await interleaved(7, { full: timing(collector.home), empty: timing(newFolder()) });
  report('Collector ready, with that store and 1,000 open sessions', full.readyMs, 'ms', {
    against: 'an empty store',
    baseline: empty.readyMs,
    atMost: 2,
  });
}

export async function history() {
  const [small, large] = [await filledWith(10_000), await filledWith(100_000)];
  await routes(small, large);
  await small.kill();
  await commands(large);
  await readiness(large);
}

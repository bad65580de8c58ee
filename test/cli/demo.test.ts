import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { runTurnscope, throwawayHome } from '../support/collector.ts';
import { throwawayFolder } from '../support/folders.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { isAlive, startProcess } from '../support/processes.ts';
import { until } from '../support/until.ts';

async function startDemo(...args) {
  const backend = await startOtlpBackend();
  onTestFinished(backend.close);
  const [usersHome, temporary] = [throwawayHome(), throwawayFolder()];
  const env = {
    TURNSCOPE_HOME: usersHome,
    TURNSCOPE_URL: backend.url,
    OTEL_EXPORTER_OTLP_ENDPOINT: backend.url,
    TMPDIR: temporary,
  };
  const demo = startProcess(turnscopeCommand('demo', ...args), { env });
  const [, url, token, home] = await demo.printed(/(http\S+)\/#token=(\S+).*TURNSCOPE_HOME=(\S+)/s);
  const api = async (path) => (await fetch(url + path, { headers: { authorization: `Bearer ${token}` } })).json();
  return { ...demo, backend, usersHome, temporary, home, api };
}

const descendantsOf = (pid) =>
  (readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [])
    .map(Number)
    .flatMap((child) => [child, ...descendantsOf(child)]);

test("the demo plays varied sessions, keeps apart from the user's own set-up, and leaves nothing behind", async () => {
  const startedAtMs = Date.now();
  const demo = await startDemo();
  const wanted = [
    (turn) => turn.status === 'completed' && turn.tokens,
    (turn) => turn.status === 'failed',
    (turn) => turn.parentTurnId,
    (turn) => turn.diagnosis?.code === 'awaiting-approval' && turn.project === 'billing-api',
    (turn) => turn.diagnosis?.code === 'answer-ignored',
    (turn) =>
      turn.status === 'running' && turn.threadName === 'Fix the cart totals' && turn.branch === 'fix/cart-totals',
  ];
  const seen = new Set();
  const turns = await until(async () => {
    const { turns } = await demo.api('/api/turns');
    for (const isWanted of wanted) if (turns.some(isWanted)) seen.add(isWanted);
    return seen.size === wanted.length && turns;
  });
  expect(turns.filter((turn) => !turn.isSample || turn.startedAtMs < startedAtMs)).toEqual([]);
  await until(async () => (await demo.api('/api/signals')).length);
  const signals = await runTurnscope(['signals', '--json'], { TURNSCOPE_HOME: demo.home });
  expect(JSON.parse(signals.stdout).map(({ kind }) => kind)).toEqual(['overloaded']);
  expect((await demo.api('/api/health')).isDemo).toBe(true);

  const descendants = process.platform === 'linux' ? descendantsOf(demo.child.pid) : [];
  // As Ctrl-C does.
  process.kill(-demo.child.pid, 'SIGINT');
  expect(await demo.exited).toEqual({ code: 0, signal: null });
  expect(descendants.filter(isAlive)).toEqual([]);
  expect(demo.output.stderr).toBe('');
  expect(readdirSync(demo.temporary)).toEqual([]);
  expect(existsSync(demo.usersHome)).toBe(false);
  expect(demo.backend.requests).toEqual([]);
});

test('demo --export sends spans marked as samples, and SIGTERM ends it', async () => {
  const demo = await startDemo('--export');
  await until(() => demo.backend.spans.length);
  demo.child.kill('SIGTERM');

  expect(await demo.exited).toEqual({ code: 0, signal: null });
  expect(demo.backend.spans.filter(({ attributes }) => !attributes['turnscope.sample'])).toEqual([]);
  expect(readdirSync(demo.temporary)).toEqual([]);
});

import { expect, onTestFinished, test } from 'vitest';
import { diagnosis, memoryDatabase, startBackend, T0, turn } from '../../test/export/fixtures.ts';
import { until } from '../../test/support/until.ts';
import { startAlerts } from './alerts.ts';

const MINUTE_MS = 60_000;
const waiting = (fields = {}, turnFields = {}) =>
  turn({ status: 'running', diagnosis: diagnosis(fields), ...turnFields });

async function watch(turns, options = {}) {
  const webhook = await startBackend();
  const database = memoryDatabase();
  const board = { nowMs: T0 + 5 * MINUTE_MS, sessions: [], threads: [], turns };
  const logged = [];
  let lookCount = 0;
  function start() {
    const alerts = startAlerts({
      url: `${webhook.url.replace('//', '//me:p%40ss@')}/hooks/SECRET`,
      afterMs: 2 * MINUTE_MS,
      quietUntilMs: 0,
      includeContent: false,
      dashboardUrl: 'http://127.0.0.1:7420/#token=SECRET',
      database,
      board() {
        lookCount += 1;
        return board;
      },
      log: (line) => logged.push(line),
      ...options,
    });
    onTestFinished(alerts.stop);
    return alerts;
  }
  const posts = () => webhook.requests.map(({ body }) => JSON.parse(body));
  /** Posts are one at a time, so a second look at the board means that the first one's post is over. */
  async function afterChange(changes = {}) {
    Object.assign(board, changes);
    const enough = lookCount + 2;
    await until(() => lookCount >= enough);
    return posts().map(({ turnscope }) => `${turnscope.status} ${turnscope.id}`);
  }
  return { webhook, logged, posts, afterChange, start, alerts: start() };
}

test('one alert and one all-clear, through a new diagnosis, a snooze and a restart', async () => {
  const { afterChange, posts, alerts, start, webhook } = await watch([waiting()]);
  expect(await afterChange()).toEqual(['firing turn-1']);
  expect(await afterChange({ turns: [waiting({ mutedUntilMs: Infinity })] })).toHaveLength(1);
  alerts.stop();
  start();
  expect(await afterChange({ turns: [waiting({ code: 'answer-ignored', level: 'stuck' })] })).toHaveLength(1);
  expect(await afterChange({ turns: [] })).toEqual(['firing turn-1', 'cleared turn-1']);

  expect(posts().map(({ text }) => text.split('\n'))).toEqual([
    [
      'A Codex turn on devbox (job-7) has needed you for 5m 00s (awaiting-approval).',
      'Codex asks to run a command. Answer it.',
      'http://127.0.0.1:7420/turns/turn-1',
    ],
    [
      'Cleared: the Codex turn on devbox (job-7) no longer needs you (awaiting-approval).',
      'http://127.0.0.1:7420/turns/turn-1',
    ],
  ]);
  expect(JSON.stringify(posts())).not.toMatch(/CANARY|SECRET/);
  expect(webhook.requests[0].headers.authorization).toBe(`Basic ${btoa('me:p@ss')}`);
});

test('a wait from before a restart alerts only once its tap has had time to report', async () => {
  const { afterChange } = await watch([waiting()], { quietUntilMs: T0 + 6 * MINUTE_MS });
  expect(await afterChange()).toEqual([]);
  expect(await afterChange({ nowMs: T0 + 6 * MINUTE_MS })).toEqual(['firing turn-1']);
});

test('a short wait, a notice, a muted entry and a parent that only waits do not alert', async () => {
  const { afterChange } = await watch([
    waiting({ sinceMs: T0 + 4 * MINUTE_MS }, { id: 'short' }),
    waiting({ code: 'model-silent', level: 'notice' }, { id: 'notice' }),
    waiting({ mutedUntilMs: T0 + 60 * MINUTE_MS }, { id: 'muted' }),
    waiting({ code: 'waiting-on-subagent', causeTurnId: 'child' }, { id: 'parent' }),
  ]);
  expect(await afterChange()).toEqual([]);
  expect(await afterChange({ nowMs: T0 + 6 * MINUTE_MS })).toEqual(['firing short']);
});

test('content is quoted on request, and markup stays text', async () => {
  const marked = waiting({}, { host: '<!channel>', label: '<https://x.example|a> & @here\nb' });
  const { afterChange, posts } = await watch([marked], { includeContent: true });
  await afterChange();
  const [post] = posts();
  expect(post.text).toContain('on &lt;!channel&gt; (&lt;https://x.example|a&gt; &amp; @\u200bhere b)');
  expect(post.text).toContain('rm CANARY');
  expect(post.mrkdwn).toBe(false);
});

test('a refused alert is tried again, and holds up no other', async () => {
  const { webhook, posts, logged } = await watch([waiting({}, { id: 'first' }), waiting({}, { id: 'second' })]);
  webhook.answer = () => (webhook.requests.length === 1 ? { status: 500 } : undefined);
  await until(() => posts().length === 3);
  expect(posts().map(({ turnscope }) => turnscope.id)).toEqual(['first', 'second', 'first']);
  expect(logged).toEqual([expect.stringContaining('HTTP 500')]);
  expect(logged[0]).not.toMatch(/SECRET|me:/);
});

test('an alert that never got through has no all-clear', async () => {
  const { webhook, afterChange } = await watch([waiting()]);
  webhook.answer = () => ({ status: 503 });
  await until(() => webhook.requests.length > 0);
  expect(await afterChange({ turns: [] })).not.toContain('cleared turn-1');
});

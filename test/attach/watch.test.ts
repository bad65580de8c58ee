import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { COMMAND_APPROVAL, NEEDS_APPROVALS } from '../support/codex-session.ts';
import { startCollector } from '../support/collector.ts';
import { filesHolding } from '../support/folders.ts';
import { call, escalated, say, step } from '../support/model-script.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { startProcess } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { createWorkspace } from '../support/workspace.ts';
import { connectClient, listenCodex } from './sockets.ts';

const APPROVED_WORK = [step(0, escalated('echo CANARY')), step(0, say('It ran.'))];

const threadWhere = (collector, threadId, matches) =>
  until(async () => (await collector.board()).threads.find((thread) => thread.id === threadId && matches(thread)));

test('shows a thread that waits on approval, leaves the approval alone, and outlives the daemon', async () => {
  const [collector, workspace] = await Promise.all([startCollector(), createWorkspace()]);
  const watch = startProcess(turnscopeCommand('watch'), { env: { ...workspace.env, ...collector.env } });
  await watch.printed(/Waiting for Codex/);
  expect(existsSync(join(workspace.codexHome, 'app-server-control'))).toBe(false);

  // The first daemon's thread waits from before watch connects.
  const daemon = await listenCodex(workspace, 'unix://');
  const user = await connectClient(workspace, daemon.address);
  const threadId = await user.startThread(NEEDS_APPROVALS);
  const turnId = await user.startTurn(threadId, 'Run it.', APPROVED_WORK);
  const { id } = await user.client.next(COMMAND_APPROVAL);
  expect(await threadWhere(collector, threadId, ({ diagnosis }) => diagnosis)).toMatchObject({
    isStatusOnly: true,
    status: 'active',
    project: 'cart',
    diagnosis: { code: 'awaiting-approval', level: 'needs-you' },
  });
  expect((await collector.board()).sessions).toMatchObject([
    { mode: 'watch', client: 'turnscope', codexVersion: '0.177.4' },
  ]);
  expect(user.client.received.map(({ method }) => method)).not.toContain('serverRequest/resolved');
  user.client.send({ id, result: { decision: 'accept' } });
  const { item } = (await user.client.next('item/completed', ({ item }) => item.type === 'commandExecution')).params;
  expect(item).toMatchObject({ status: 'completed', exitCode: 0 });
  await user.turnEnd(turnId);
  expect(await threadWhere(collector, threadId, ({ status }) => status === 'idle')).toMatchObject({ diagnosis: null });
  expect(workspace.model.requests.at(-1).headers).toMatchObject({
    originator: 'test_client',
    'user-agent': expect.stringContaining('(turnscope; '),
  });

  // The second daemon's starts while it watches, and is a sub-agent's, to which Codex subscribes everyone.
  daemon.child.kill('SIGTERM');
  await daemon.exited;
  await until(async () => (await collector.board()).sessions.length === 0);
  const next = await connectClient(workspace, (await listenCodex(workspace, 'unix://')).address);
  await watch.printed(/Watching.*Watching/s);
  await next.client.request('thread/resume', { threadId, ...NEEDS_APPROVALS });
  workspace.model.script('Do the work.', APPROVED_WORK);
  await next.runTurn(threadId, 'Delegate.', [
    step(0, call('spawn_agent', { message: 'Do the work.' }, 'multi_agent_v1')),
    step(0, say('Delegated.')),
  ]);
  const ask = await next.client.next(COMMAND_APPROVAL);
  expect(
    await threadWhere(collector, ask.params.threadId, ({ diagnosis, parentThreadId }) => diagnosis && parentThreadId),
  ).toMatchObject({
    parentThreadId: threadId,
    diagnosis: { code: 'awaiting-approval' },
  });
  next.client.send({ id: ask.id, result: { decision: 'accept' } });
  expect(await next.turnEnd(ask.params.turnId)).toMatchObject({ status: 'completed' });

  watch.child.kill('SIGINT');
  expect(await watch.exited).toEqual({ code: 0, signal: null });
  expect(await collector.turns()).toEqual([]);
  expect(await collector.api('/api/signals')).toEqual([]);
  expect(filesHolding(collector.home, 'CANARY')).toEqual([]);
});

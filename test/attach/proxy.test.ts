import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { COMMAND_APPROVAL, NEEDS_APPROVALS } from '../support/codex-session.ts';
import { startCollector } from '../support/collector.ts';
import { filesHolding, writeFiles } from '../support/folders.ts';
import { DEFAULT_USAGE, escalated, say, step } from '../support/model-script.ts';
import { endedTurn } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';
import { createWorkspace } from '../support/workspace.ts';
import { connectClient, freeAddress, listenCodex, openSocket, startProxy } from './sockets.ts';

async function proxiedCodex(transport, options?) {
  const [collector, workspace] = await Promise.all([startCollector(), createWorkspace()]);
  const codex = await listenCodex(workspace, freeAddress(transport), options?.(workspace));
  const proxy = await startProxy(collector.env, codex.address, freeAddress(transport));
  return { collector, codex, proxy, connect: (options?) => connectClient(workspace, proxy.address, options) };
}

const TWO_CALLS = {
  input: 2 * DEFAULT_USAGE.input,
  cachedInput: 2 * DEFAULT_USAGE.cached,
  output: 2 * DEFAULT_USAGE.output,
  reasoning: 2 * DEFAULT_USAGE.reasoning,
};
const APPROVED_WORK = [step(0, escalated('echo approved')), step(0, say('It ran.'))];

async function expectOneCleanTurn(collector, turnId) {
  await until(async () => (await collector.turns())[0]?.status === 'completed');
  await until(async () => (await collector.board()).sessions.length === 0);
  expect(await collector.turns()).toMatchObject([
    { id: turnId, status: 'completed', tokens: TWO_CALLS, diagnosis: null },
  ]);
  const [{ spans, openSpans }] = (await collector.turnDetail(turnId)).tracks;
  expect(openSpans).toEqual([]);
  expect(spans.filter(({ kind }) => kind === 'wait')).toMatchObject([{ name: 'approval' }]);
  expect(spans.filter(({ kind }) => kind === 'tool')).toMatchObject([{ exitCode: 0 }]);
  expect(await collector.api('/api/signals')).toEqual([]);
}

describe.each(['ws', 'unix'])('on %s://', (transport) => {
  test('a client drops during an approval and another answers: one turn with one wait', async () => {
    const { collector, connect } = await proxiedCodex(transport);
    const first = await connect();
    const threadId = await first.startThread(NEEDS_APPROVALS);
    const turnId = await first.startTurn(threadId, 'Run it.', APPROVED_WORK);
    await first.client.next(COMMAND_APPROVAL);
    first.socket.terminate();
    expect(await endedTurn(collector, turnId)).toMatchObject({
      status: 'lost',
      diagnosis: { code: 'connection-lost' },
    });

    const second = await connect();
    await second.client.request('thread/resume', { threadId });
    const { id } = await second.client.next(COMMAND_APPROVAL);
    await until(async () => (await collector.turns())[0].diagnosis?.code === 'awaiting-approval');
    second.client.send({ id, result: { decision: 'accept' } });
    expect(await second.turnEnd(turnId)).toMatchObject({ status: 'completed' });
    second.socket.close();
    await expectOneCleanTurn(collector, turnId);
  });

  test('two subscribers do not double the tokens', async () => {
    const { collector, connect } = await proxiedCodex(transport);
    const [first, second] = [await connect(), await connect()];
    const threadId = await first.startThread(NEEDS_APPROVALS);
    const turnId = await first.startTurn(threadId, 'Run it.', APPROVED_WORK);
    await first.client.next(COMMAND_APPROVAL);
    await second.client.request('thread/resume', { threadId });
    second.client.send({ id: (await second.client.next(COMMAND_APPROVAL)).id, result: { decision: 'accept' } });
    for (const each of [first, second]) {
      await each.client.next('thread/tokenUsage/updated');
      await each.turnEnd(turnId);
    }
    for (const { socket } of [first, second]) socket.close();
    await expectOneCleanTurn(collector, turnId);
    expect((await collector.api(`/api/threads/${threadId}`)).thread).toMatchObject({ turnCount: 1, tokens: TWO_CALLS });
  });

  test('Codex cuts off a client that does not read, and slow-client says so', async () => {
    const { collector, codex, connect } = await proxiedCodex(transport, () => ({
      env: { RUST_LOG: 'codex_app_server::transport=warn' },
    }));
    const { socket, closed, startThread, startTurn } = await connect();
    // Codex's queue holds 32,768 messages, and the rest fill the kernel's buffers, which are far larger for TCP.
    const deltas = transport === 'ws' ? 70_000 : 38_000;
    const turnId = await startTurn(await startThread(), 'Count.', [
      step(100, say(`${'x'.repeat(100)} y z `.repeat(deltas))),
    ]);
    socket.pause();
    await until(() => codex.output.stderr.includes('disconnecting slow connection'));
    socket.resume();
    expect(await closed).toBe(1006);
    expect(await endedTurn(collector, turnId)).toMatchObject({ status: 'lost' });
    expect(await collector.api('/api/signals')).toMatchObject([
      { kind: 'slow-client', evidence: 'inferred', count: 1 },
    ]);
  });
});

test("Codex's own token guards the proxy, and is never kept", async () => {
  const token = 'CANARY-capability-token';
  const { collector, proxy, connect } = await proxiedCodex('ws', ({ home }) => {
    writeFiles(home, { token });
    return { args: ['--ws-auth', 'capability-token', '--ws-token-file', join(home, 'token')] };
  });
  const headers = { authorization: `Bearer ${token}` };
  await expect(openSocket(proxy.address)).rejects.toThrow('401');
  await expect(openSocket(proxy.address, { headers: { authorization: 'Bearer wrong' } })).rejects.toThrow('401');
  await expect(openSocket(proxy.address, { headers, origin: 'http://localhost' })).rejects.toThrow('403');
  expect((await fetch(`${proxy.address.replace('ws', 'http')}/readyz`)).status).toBe(200);

  const { runTurn, startThread } = await connect({ headers });
  const turn = await runTurn(await startThread(), 'Hello.', [step(0, say('Hi.'))]);
  expect(await endedTurn(collector, turn.id)).toMatchObject({ status: 'completed' });
  expect(filesHolding(collector.home, token)).toEqual([]);
});

test('a request that fits only in fragments reaches Codex', async () => {
  const { connect } = await proxiedCodex('unix');
  const { client, socket } = await connect();
  socket.send(`{"id":"big","method":"thread/loaded/list","params":{}${' '.repeat(10e6)}`, { fin: false });
  socket.send(`${' '.repeat(10e6)}}`);
  expect(await until(() => client.received.find(({ id }) => id === 'big'))).toMatchObject({ result: { data: [] } });
});

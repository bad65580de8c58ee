// The ways that people get stuck, made to happen with the real Codex, and what `turnscope why` then says.
import { expect, test } from 'vitest';
import { COMMAND_APPROVAL, connectStdio, NEEDS_APPROVALS } from '../support/codex-session.ts';
import { startCollector } from '../support/collector.ts';
import { call, escalated, say, step, think } from '../support/model-script.ts';
import { codexPath, turnscopeCommand } from '../support/paths.ts';
import { traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';
import { createWorkspace } from '../support/workspace.ts';

const QUICK = { args: ['--stall-after', '1s'] };

/** Waits for `why` to hold the words, and gives all that it said as one line. */
const whySays = (collector, words, ...args) =>
  until(async () => {
    const text = (await collector.cli('why', ...args)).stdout.replaceAll(/\s+/g, ' ');
    return text.includes(words) && text;
  });

test("a sub-agent's approval that the client never drew, then answered with the wrong id, then with an error", async () => {
  const collector = await startCollector();
  const codex = await traceCodex(collector);
  codex.model.script('Check Node.', [step(0, escalated('node --version')), step(0, say('It failed.'))]);
  const waitForChild = ({ input }) => {
    const targets = [JSON.parse(input.at(-1).output).agent_id];
    return step(0, call('wait_agent', { targets, timeout_ms: 60_000 }, 'multi_agent_v1'));
  };
  const parentId = await codex.startTurn(await codex.startThread(NEEDS_APPROVALS), 'Delegate.', [
    step(0, call('spawn_agent', { message: 'Check Node.' }, 'multi_agent_v1')),
    waitForChild,
    step(0, say('Done.')),
  ]);
  const { id, params } = await codex.client.next(COMMAND_APPROVAL);
  const held = await whySays(collector, `Sub-agent turn ${params.turnId} is holding it up`, parentId);
  expect(held).toMatch(/waiting for approval.*node --version.*If the client shows no prompt/);

  codex.client.send({ id: String(id), result: { decision: 'accept' } });
  await whySays(collector, 'answered approval request 0 with id "0"');

  codex.client.send({ id, error: { code: -32601, message: 'Not handled.' } });
  await whySays(collector, 'the client answered its approval request with an error', params.turnId);
});

test('a stream that dies again and again, then says nothing, until the client closes stdin', async () => {
  const collector = await startCollector(QUICK);
  const codex = await traceCodex(collector);
  const cut = { output: [think('Let me see.')], end: 'cut' } as const;
  await codex.startTurn(await codex.startThread(), 'Think.', [cut, cut, { end: 'silent' }]);
  await whySays(collector, 'Codex is on retry 2, with no output since');

  await codex.close();
  await whySays(collector, "The client closed Codex's stdin mid-turn, so Codex exited with code 0");
});

test('a refused turn, and threads that pile up behind a hung MCP server', async () => {
  const collector = await startCollector(QUICK);
  const tables = '[mcp_servers.docs]\ncommand = "sleep"\nargs = ["100"]\nstartup_timeout_sec = 100\nrequired = true';
  const codex = await traceCodex(collector, { config: { tables } });
  await codex.client.exchange('turn/start', { input: [] });
  expect(await whySays(collector, 'Codex refused to start a turn')).toContain('missing field `threadId`');

  for (const id of ['first', 'second']) codex.client.send({ id, method: 'thread/start', params: {} });
  expect(await whySays(collector, 'has not answered 2 thread/start requests')).toContain('MCP server');
});

test('a server that exits before it answers initialize', async () => {
  const collector = await startCollector();
  const { env, home } = await createWorkspace();
  const { client, exited } = connectStdio([...turnscopeCommand('wrap', '--'), codexPath(), 'app-server'], {
    env: { ...env, ...collector.env, CODEX_HOME: `${home}/missing` },
  });
  await expect(client.initialize()).rejects.toThrow('exited with 1');
  await exited;
  expect(await whySays(collector, 'Codex exited with code 1')).toContain('CODEX_HOME');
});

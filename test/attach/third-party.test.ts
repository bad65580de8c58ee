import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCollector } from '../support/collector.ts';
import { DEFAULT_USAGE } from '../support/model-script.ts';
import { codexPath, PROJECT_ROOT } from '../support/paths.ts';
import { runProcess } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { createWorkspace } from '../support/workspace.ts';
import { ANSWER, aiSdkCommand } from './ai-sdk.ts';

test('the AI SDK gets the same result through turnscope-codex as without it, and the turn appears', async () => {
  const [collector, workspace] = await Promise.all([startCollector(), createWorkspace()]);
  const env = { ...workspace.env, ...collector.env, TURNSCOPE_CODEX: codexPath() };
  const ask = (codex) => runProcess(aiSdkCommand(workspace, codex), { cwd: workspace.project, env });

  const direct = await ask(codexPath());
  expect(direct).toMatchObject({ code: 0, stdout: expect.stringContaining(ANSWER) });
  expect(await ask(join(PROJECT_ROOT, 'dist', 'turnscope-codex.js'))).toEqual(direct);
  await until(async () => (await collector.turns())[0]?.status === 'completed');
  expect(await collector.turns()).toMatchObject([
    { client: 'ai-sdk-provider-codex-cli', diagnosis: null, tokens: { input: 2 * DEFAULT_USAGE.input } },
  ]);
  expect(await collector.api('/api/signals')).toEqual([]);
});

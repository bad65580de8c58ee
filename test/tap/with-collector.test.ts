import { expect, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { spoolSize } from '../../collector/tap/spool.ts';
import { startCodex } from '../support/codex-session.ts';
import { startCollector, throwawayHome } from '../support/collector.ts';
import { DEFAULT_USAGE, say, step } from '../support/model-script.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { until } from '../support/until.ts';

const via = turnscopeCommand('wrap', '--');
const greet = async (codex) => codex.runTurn(await codex.startThread(), 'Hello.', [step(0, say('Hello.'))]);
const completedIds = async (collector) =>
  (await collector.turns()).flatMap(({ id, status }) => (status === 'completed' ? id : []));

test('turns from before the collector started appear, whether their session has ended or still runs', async () => {
  const home = throwawayHome();
  const [ended, running] = await Promise.all([1, 2].map(() => startCodex({ via, env: { TURNSCOPE_HOME: home } })));
  const turns = [await greet(ended), await greet(running)];
  await ended.close();

  const collector = await startCollector({ home });
  await until(async () => (await completedIds(collector)).length === 2);
  expect((await completedIds(collector)).sort()).toEqual(turns.map(({ id }) => id).sort());
  await until(() => spoolSize(stateFolderAt(home)).batches === 0);
});

test('a tap behind a tap counts a turn and its tokens once', async () => {
  const collector = await startCollector();
  const codex = await startCodex({ via: [...via, ...via], env: collector.env });
  const { id } = await greet(codex);
  await codex.close();
  await collector.flush();
  expect(await collector.turns()).toMatchObject([
    { id, status: 'completed', tokens: { input: DEFAULT_USAGE.input, output: DEFAULT_USAGE.output } },
  ]);
});

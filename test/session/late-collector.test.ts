import { expect, test } from 'vitest';
import { startCodex } from '../support/codex-session.ts';
import { startCollector, throwawayHome } from '../support/collector.ts';
import { exec, say, step } from '../support/model-script.ts';
import { endedTurn, traceCodex } from '../support/traced-codex.ts';

async function playTurn(codex) {
  const script = [step(0, exec('echo hello')), step(0, say('It printed hello, as it should.'))];
  const { id } = await codex.runTurn(await codex.startThread(), 'Say hello.', script);
  const exit = await codex.close();
  const messages = codex.client.received
    // Whether a short command's output is streamed depends on timing.
    .filter(({ method }) => method !== 'item/commandExecution/outputDelta')
    .map(({ id, method, params }) => `${method ?? id} ${params?.item?.type ?? ''}`);
  return { id, seen: { exit, messages: messages.sort(), stderrLines: codex.stderr().split('\n').length } };
}

test('with no collector the session is unchanged, and its turns appear once one starts', async () => {
  const home = throwawayHome();
  const bare = await playTurn(await startCodex());
  const tapped = await playTurn(await traceCodex({ home }));

  expect(tapped.seen).toEqual(bare.seen);
  expect(tapped.seen.exit).toEqual({ code: 0, signal: null });

  const collector = await startCollector({ home });
  await endedTurn(collector, tapped.id);
  const { stdout } = await collector.cli('turns', '--json');
  expect(JSON.parse(stdout)).toMatchObject([{ id: tapped.id, status: 'completed', prompt: 'Say hello.' }]);
});

test('a session that is already running finds a collector that starts later', async () => {
  const home = throwawayHome();
  const codex = await traceCodex({ home });
  const threadId = await codex.startThread();
  const first = await codex.runTurn(threadId, 'First.', [step(0, say('One.'))]);

  const collector = await startCollector({ home });
  const second = await codex.runTurn(threadId, 'Second.', [step(0, say('Two.'))]);
  await endedTurn(collector, second.id);

  expect(await collector.turns()).toMatchObject([
    { id: second.id, status: 'completed' },
    { id: first.id, status: 'completed' },
  ]);
});

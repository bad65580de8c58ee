// The expected times are those of each recording's script, in the README beside it.
import { expect, test } from 'vitest';
import { near } from '../../test/support/near.ts';
import { delayed, MINUTE, played, upTo } from '../../test/support/playback.ts';

const spansOfKind = (run, kind, index = 0) => run.spans(run.turn(index)).filter((span) => span.kind === kind);
const lengthOf = ({ startMs, endMs }) => endMs - startMs;
const billedCalls = (run) => spansOfKind(run, 'model').filter(({ tokens }) => tokens);

test('a dev server that ends in the middle of a call does not make that call a poll', () => {
  expect(played('hard-cases/dev-server-ends').turn().time).toMatchObject({
    toolMs: near(250, 50),
    modelMs: near(2500),
  });
});

test('a poll is tool time when a hook follows it', () => {
  const run = played('hard-cases/poll-then-hook');
  expect(run.turn().time).toMatchObject({ toolMs: near(2000, 200), modelMs: near(500), otherMs: near(600, 100) });
  expect(spansOfKind(run, 'model')).toHaveLength(2);
});

test("a poll of an earlier turn's command is tool time, and its silence is put down to it", () => {
  expect(played('hard-cases/poll-in-next-turn').turn(1).time.toolMs).toEqual(near(2500));
  const run = played('hard-cases/poll-in-next-turn', upTo('outputDelta'));
  run.wait(3 * MINUTE);
  expect(run.turn(1).diagnosis).toMatchObject({ level: 'notice', cause: expect.stringContaining('polling') });
});

test('a command that has yielded takes none of the time of a retry', () => {
  const run = played('hard-cases/cut-after-command');
  expect(run.turn().time.toolMs).toEqual(near(250, 50));
  expect(spansOfKind(run, 'model').map(({ outcome }) => outcome)).toEqual(['failed', undefined]);
});

test('retries are counted as Codex counts them, although each stream gave some output', () => {
  const run = played('hard-cases/cut-after-reasoning');
  const retries = run.markers(run.turn()).filter(({ kind }) => kind === 'retry');
  expect(retries.map(({ text }) => /retry (\d)/.exec(text)?.[1])).toEqual(['1', '2', '3']);
  expect([...run.everDiagnosed]).toEqual(['model-retrying']);
});

test("an automatic review is model time, and does not take the tokens of the turn's call", () => {
  const run = played('hard-cases/auto-review');
  expect(run.turn().time).toMatchObject({ toolMs: near(500, 50), modelMs: near(1700), waitingMs: 0 });
  expect(billedCalls(run).map(lengthOf)).toEqual([near(300, 100), near(400, 100)]);
  expect(spansOfKind(run, 'model')).toHaveLength(2);
});

test('hooks are other time, go by the name of their event, and have no call before them', () => {
  const run = played('hard-cases/hooks');
  expect(run.turn().time).toMatchObject({ otherMs: near(2400, 200), modelMs: near(1700) });
  const [, ...spans] = run.spans(run.turn());
  expect(spans.slice(0, 3).map(({ name }) => name)).toEqual(['sessionStart', 'userPromptSubmit', 'userMessage']);
});

test('a model that a stop hook has sent back to work is not missing its completion', () => {
  const run = played('hard-cases/hooks', delayed(45_000, 'item/started', 'message_3'));
  expect([...run.everDiagnosed]).toEqual([]);
  expect(lengthOf(billedCalls(run).at(-1))).toEqual(near(45_700, 100));
});

test('a call that follows a final answer is one span, with its tokens', () => {
  const run = played('hard-cases/answer-then-more');
  expect(spansOfKind(run, 'model').map(lengthOf)).toEqual([near(300, 100), near(1500, 100)]);
  expect(billedCalls(run)).toHaveLength(2);
});

test("a command that the user runs is tool time alone, and takes none of a running turn's", () => {
  expect(played('hard-cases/user-command').turns()).toMatchObject([
    { time: { toolMs: near(1000, 100), modelMs: 0 }, timeToFirstOutputMs: null },
    { time: { toolMs: near(0, 50), modelMs: near(2000) }, timeToFirstOutputMs: near(1500) },
  ]);
});

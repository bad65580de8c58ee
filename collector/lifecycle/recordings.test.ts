import { describe, expect, test } from 'vitest';
import manifest from '../../test/fixtures/recordings/manifest.json' with { type: 'json' };
import { near } from '../../test/support/near.ts';
import { MINUTE, playback, played, recordedEvents } from '../../test/support/playback.ts';
import { readRecording } from '../../test/support/recordings.ts';

const sum = (values) => values.reduce((total, value) => total + value, 0);
const scenarioOf = (name) => name.split('/')[1];
const truths = Object.entries(manifest).map(([file, truth]) => [file.replace('.jsonl', ''), truth]);

/** The scripts leave a request with no valid answer for this long. */
const UNANSWERED_MS = { 'approval-unanswered': 8000, 'interrupt-approval': 1500, 'approval-string-id': 5000 };
/** Codex reports no usage for a review, nor for a call whose approval is never resolved. */
const NO_USAGE = ['review', 'approval-unanswered', 'approval-string-id'];
const FAULTY = {
  'approval-string-id': ['awaiting-approval', 'answer-ignored', 'connection-lost'],
  'bad-requests': ['turn-refused'],
};

function expectedWaitingMs(name, { holds }) {
  const holdsMs = holds.map(({ holdMs }) => holdMs);
  if (scenarioOf(name) === 'approval-overlap') return Math.max(...holdsMs);
  // The parent waits for as long as its child does.
  const turnsWaiting = scenarioOf(name) === 'subagent-approval' ? 2 : 1;
  return turnsWaiting * sum(holdsMs) + (UNANSWERED_MS[scenarioOf(name)] ?? 0);
}

function expectSoundTraces(run) {
  const spans = run.exported.flatMap(({ trace, turnSpanId, spans }) =>
    spans.map((span) => ({
      ...span,
      traceId: trace.traceId,
      parentId: span.parentId ?? (span.kind === 'turn' ? undefined : turnSpanId),
    })),
  );
  const byId = new Map(spans.map((span) => [span.id, span]));
  expect(byId.size).toBe(spans.length);
  for (const span of spans) {
    expect(span.endMs).toBeGreaterThanOrEqual(span.startMs);
    // The client in client-trace and envelope-edges names spans of its own.
    const isCallers = (id) => id.startsWith('00f067aa0ba902b');
    for (let depth = 0, link = span; link.parentId && !isCallers(link.parentId); depth++) {
      link = byId.get(link.parentId);
      expect(link?.traceId).toBe(span.traceId);
      expect(depth).toBeLessThan(spans.length);
    }
  }
  for (const turn of run.turns()) {
    expect(sum(Object.values(turn.time))).toBe(turn.durationMs);
    expect(sum(turn.timeline.map(([, durationMs]) => durationMs))).toBe(turn.durationMs);
    expect(byId.get(turn.spanId)).toMatchObject({ kind: 'turn', traceId: turn.traceId });
  }
}

describe.each(truths)('%s', (name, truth) => {
  test('gives the turns, waits and tokens of its script', () => {
    const run = played(name);
    const turns = run.turns();
    expect(turns.map(({ status }) => status)).toEqual(
      truth.turns.map((status) => (status === 'open' ? 'lost' : status)),
    );

    const waits = turns.flatMap((turn) => run.spans(turn).filter(({ kind }) => kind === 'wait'));
    const leftOpen = ['approval-unanswered', 'interrupt-approval'].includes(scenarioOf(name)) ? 1 : 0;
    expect(waits).toHaveLength(truth.holds.length + leftOpen);
    expect(Math.abs(sum(turns.map(({ time }) => time.waitingMs)) - expectedWaitingMs(name, truth))).toBeLessThan(100);

    const usages = NO_USAGE.includes(scenarioOf(name)) ? [] : truth.modelCalls.flatMap(({ usage }) => usage ?? []);
    const reported = turns.flatMap(({ tokens }) => tokens ?? []);
    expect(reported.length > 0).toBe(usages.length > 0);
    for (const [ours, theirs] of Object.entries({
      input: 'input',
      cachedInput: 'cached',
      output: 'output',
      reasoning: 'reasoning',
    })) {
      expect(sum(reported.map((tokens) => tokens[ours]))).toBe(sum(usages.map((usage) => usage[theirs])));
    }
    expectSoundTraces(run);
  });

  test('raises nothing beyond its real waits and losses', () => {
    const run = played(name);
    run.wait(2 * MINUTE);
    const asked = readRecording(name)
      .map(({ line = '' }) => line)
      .join();
    const expected = FAULTY[scenarioOf(name)] ?? [
      asked.includes('/requestApproval') && 'awaiting-approval',
      /requestUserInput|elicitation\/request/.test(asked) && 'awaiting-input',
      scenarioOf(name) === 'subagent-approval' && 'waiting-on-subagent',
      truth.turns.includes('open') && 'connection-lost',
    ];
    expect(run.everDiagnosed).toEqual(new Set(expected.filter(Boolean)));
    expect([...run.everSignalled]).toEqual(scenarioOf(name) === 'envelope-edges' ? ['protocol-anomaly'] : []);
  });
});

test.each(['0.177.4/coding-turn', '0.177.4/subagent-approval', '0.141.0/compaction', 'hard-cases/reused-child'])(
  '%s gives the same turns in one batch as with a restart after every event',
  (name) => {
    const events = recordedEvents(name);
    const restarted = playback();
    for (const event of events) restarted.play([event]).restart();
    const atOnce = playback();
    atOnce.sleep(restarted.nowMs() - atOnce.nowMs());
    atOnce.send(events);
    expect(atOnce.turns()).toEqual(restarted.turns());
    expect(atOnce.turns().map(atOnce.spans)).toEqual(restarted.turns().map(restarted.spans));
  },
);

describe('where the time goes', () => {
  test.each(
    [
      'plain-answer',
      'reasoning-answer',
      'approval-accepted',
      'command',
      'multi-turn',
      'compaction',
      'mcp-startup-hang',
    ].flatMap((scenario) => [`0.177.4/${scenario}`, `0.141.0/${scenario}`]),
  )('%s: model time is what the scripted model took', (name) => {
    const scriptedMs = sum(manifest[`${name}.jsonl`].modelCalls.map(({ latencyMs, streamMs }) => latencyMs + streamMs));
    expect(
      sum(
        played(name)
          .turns()
          .map(({ time }) => time.modelMs),
      ),
    ).toEqual(near(scriptedMs, 650));
  });

  test('an approval is waiting, a child of its command, and not the time of that command', () => {
    const run = played('0.177.4/approval-accepted');
    const spans = run.spans(run.turn());
    const command = spans.find(({ kind }) => kind === 'tool');
    expect(run.turn().time).toMatchObject({ waitingMs: near(2000, 10), toolMs: near(0, 50) });
    expect(spans.find(({ kind }) => kind === 'wait')).toMatchObject({ parentId: command.id, decision: 'accept' });
    expect(command.waitedMs).toEqual(near(2000, 10));
  });

  test('each model call is one span with its own tokens', () => {
    const run = played('0.177.4/command');
    const calls = run.spans(run.turn()).filter(({ kind }) => kind === 'model');
    const scripted = manifest['0.177.4/command.jsonl'].modelCalls;
    expect(calls.map(({ tokens }) => tokens?.input)).toEqual(scripted.map(({ usage }) => usage.input));
  });

  test.each([
    ['sigkill', 'unfinished'],
    ['model-error', 'failed'],
    ['interrupt-streaming', 'interrupted'],
    ['plain-answer', undefined],
    ['approval-unanswered', undefined],
  ])("%s: the last model call's outcome is %s", (name, outcome) => {
    const run = played(`0.177.4/${name}`);
    expect(run.spans(run.turn()).findLast(({ kind }) => kind === 'model').outcome).toBe(outcome);
  });

  test('a hung MCP server is other time: all 6 s on 0.141.0, and 1 s on 0.177.4', () => {
    expect(played('0.141.0/mcp-startup-hang').turn().time.otherMs).toEqual(near(6000));
    expect(played('0.177.4/mcp-startup-hang').turn().time.otherMs).toEqual(near(1000));
  });

  test('a command that outlives its turn keeps its real end', () => {
    const run = played('0.177.4/command-outlives-turn');
    const command = run.spans(run.turn()).find(({ kind }) => kind === 'tool');
    expect(command.endMs - command.startMs).toEqual(near(4000));
    expect(command.outcome).toBeUndefined();
    expect(run.turn().time.toolMs).toEqual(near(500, 50));
  });
});

describe('hard cases', () => {
  const cases = [
    'dev-server',
    'polled-build',
    'silent-reasoning',
    'edit-and-test',
    'busy-child',
    'child-outlives-parent',
    'reused-child',
    'unsubscribe',
    'opt-out-interrupted',
    'slow-request',
    'dev-server-ends',
    'poll-then-hook',
    'poll-in-next-turn',
    'hooks',
    'auto-review',
    'model-switch',
    'fork-then-compact',
    'user-command',
    'answer-then-more',
  ];
  test.each(cases)('%s is sound and raises no alarm', (name) => {
    const run = played(`hard-cases/${name}`);
    run.wait(2 * MINUTE);
    expectSoundTraces(run);
    expect([...run.everDiagnosed]).toEqual(name === 'child-outlives-parent' ? ['awaiting-approval'] : []);
    expect([...run.everSignalled]).toEqual([]);
  });

  test("a dev server does not swallow the model's time", () => {
    const [first, second] = played('hard-cases/dev-server').turns();
    expect(first.time).toMatchObject({ modelMs: near(9300, 500), toolMs: near(500, 50) });
    expect(second.time).toMatchObject({ modelMs: near(1500, 100), toolMs: 0 });
  });

  test('polling a build is tool time', () => {
    expect(played('hard-cases/polled-build').turn().time).toMatchObject({
      modelMs: near(1100, 100),
      toolMs: near(12_900, 100),
    });
  });

  test('silent reasoning is model time', () => {
    expect(played('hard-cases/silent-reasoning').turn().time.modelMs).toBeGreaterThan(5000);
  });

  test('a child that outlives its parent waits alone, and both say so', () => {
    const [parent, child] = played('hard-cases/child-outlives-parent').turns();
    expect(parent.time.waitingMs).toBe(0);
    expect(child).toMatchObject({
      parentTurnId: parent.id,
      traceId: parent.traceId,
      time: { waitingMs: near(4000, 20) },
    });
    expect(child.notes.join()).toContain('parent turn ended first');
    expect(parent.notes.join()).toContain('still working');
  });

  test("a reused child's turn belongs to the turn that last named it", () => {
    const turns = played('hard-cases/reused-child').turns();
    expect(turns.map(({ parentTurnId }) => parentTurnId)).toEqual([null, turns[0].id, null, turns[2].id]);
    expect(turns[3].traceId).toBe(turns[2].traceId);
  });

  test("a grandchild's approval holds up both of its ancestors, each on its own model", () => {
    const run = played('hard-cases/grandchild');
    const [root, child] = run.turns();
    const waiting = { time: { waitingMs: near(1000, 20) }, traceId: root.traceId };
    expect(run.turns()).toMatchObject([
      { ...waiting, parentTurnId: null, model: 'gpt-5.5' },
      { ...waiting, parentTurnId: root.id, model: 'gpt-5.6-luna' },
      { ...waiting, parentTurnId: child.id, model: 'gpt-5.6-luna' },
    ]);
    expectSoundTraces(run);
  });

  test('idle ends a turn whose end cannot arrive', () => {
    expect(played('hard-cases/unsubscribe').turn().status).toBe('completed');
    expect(played('hard-cases/opt-out-interrupted').turn().status).toBe('interrupted');
  });
});

describe('identity and links', () => {
  test.each(['0.177.4/subagent', '0.141.0/subagent', '0.177.4/subagent-v2'])(
    '%s nests the child under its spawn',
    (name) => {
      const run = played(name);
      const [parent, child] = run.turns();
      const spawn = run.spans(parent).find((span) => span.name === 'spawnAgent');
      expect(child).toMatchObject({
        parentTurnId: parent.id,
        traceId: parent.traceId,
        model: 'gpt-5.5',
        project: 'project',
      });
      expect(run.exported.flatMap(({ spans }) => spans).find(({ id }) => id === child.spanId).parentId).toBe(spawn.id);
      expect(child.time.modelMs).toEqual(near(1400));
    },
  );

  test.each(['0.177.4/steer', '0.141.0/steer', '0.177.4/steer-by-turn-start', '0.141.0/steer-by-turn-start'])(
    '%s marks one steer',
    (name) => {
      const run = played(name);
      expect(run.markers(run.turn()).filter(({ kind }) => kind === 'steer')).toMatchObject([
        { quote: 'Keep it to one sentence.' },
      ]);
    },
  );

  test('a review and a compaction say what they are, and hold their request', () => {
    expect(played('0.141.0/review').turn()).toMatchObject({ kind: 'review', tokens: null, costUsd: null });
    const run = played('0.177.4/compaction');
    expect(run.turns().map(({ kind }) => kind)).toEqual(['prompt', 'compaction', 'prompt']);
    expect(run.spans(run.turn(1))[0].name).toBe('thread/compact/start');
  });

  test("a turn is a child of its caller's span, and links to its thread and to the turn before", () => {
    const traced = played('0.177.4/client-trace').exported.find(({ ended }) => ended);
    expect(traced.trace).toEqual({ traceId: '4bf92f3577b34da6a3ce929d0e0e4736', flags: 1, state: 'vendor=example' });
    expect(traced.spans.at(-1).parentId).toBe('00f067aa0ba902b7');

    const run = played('0.177.4/multi-turn');
    run.wait(1000);
    const thread = run.exported.flatMap(({ spans }) => spans).find(({ kind }) => kind === 'thread');
    expect(run.exported.findLast(({ ended }) => ended).links).toMatchObject([
      { relation: 'thread', spanId: thread.id },
      { relation: 'previous', spanId: run.turn(1).spanId },
    ]);
  });

  test('a session keeps its client, version, opt-outs and rate limits, and a thread its context use', () => {
    expect(played('0.177.4/opt-out-turn-completed').session()).toMatchObject({
      client: 'example_client',
      codexVersion: '0.177.4',
      optOuts: ['turn/completed'],
    });
    expect(
      played('0.177.4/rate-limits')
        .session()
        .rateLimits.map(({ usedPercent }) => usedPercent),
    ).toEqual([100, 41]);
    const run = played('0.177.4/plain-answer');
    const { total } = manifest['0.177.4/plain-answer.jsonl'].modelCalls[0].usage;
    expect(run.thread(run.turn().threadId).context).toEqual({ usedTokens: total, windowTokens: 258_400 });
  });
});

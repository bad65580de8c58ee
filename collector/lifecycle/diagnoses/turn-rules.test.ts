import { describe, expect, test } from 'vitest';
import { fakeTurn } from '../../../test/support/batches.ts';
import {
  delayed,
  MINUTE,
  playback,
  played,
  recordedEvents,
  SECOND,
  START_MS,
  shortOf,
  upTo,
  without,
} from '../../../test/support/playback.ts';
import { everyDelay } from '../delays.ts';
import { mute } from '../mute.ts';

/** Plays a recording up to a line. `finish` plays the rest, shifted by the time that the test has let pass. */
function pausedAt(name, ...parts) {
  const head = recordedEvents(name, upTo(...parts));
  const run = playback().play(head);
  const pausedAtMs = run.nowMs();
  const finish = () => {
    const shiftMs = run.nowMs() - pausedAtMs;
    run.play(
      recordedEvents(name)
        .slice(head.length)
        .map((event) => ({ ...event, atMs: event.atMs + shiftMs })),
    );
  };
  return { ...run, finish };
}

const stateOf = (run, index = 0) => {
  const { diagnosis } = run.turn(index);
  return diagnosis && `${diagnosis.code} ${diagnosis.level}`;
};

/** The diagnosis just before and at each of the given times from now. */
function around(run, ...timesMs) {
  const fromMs = run.nowMs();
  return timesMs.flatMap((timeMs) =>
    [timeMs - SECOND, timeMs + SECOND].map((offsetMs) => {
      run.wait(fromMs + offsetMs - run.nowMs());
      return stateOf(run);
    }),
  );
}

function started() {
  const turn = fakeTurn();
  return { run: playback().play(turn.start(START_MS)), turn };
}

describe('connection-lost', () => {
  test.each([
    ['stdin-closed', "The client closed Codex's stdin mid-turn, so Codex exited with code 0. The turn was writing"],
    ['sigkill', 'Codex was ended by SIGKILL mid-turn'],
    ['approval-unanswered', 'The turn was waiting for approval'],
  ])('%s says who closed and what the turn was doing', (name, words) => {
    expect(played(`0.177.4/${name}`).turn().diagnosis).toMatchObject({
      level: 'stuck',
      message: expect.stringContaining(words),
    });
  });

  test('stdout that ends while the process lives loses the turn at once, with what it had applied', () => {
    const run = played('0.177.4/coding-turn', upTo('requestApproval'));
    run.send([{ type: 'eof', side: 'server' }]);
    const { message } = run.turn().diagnosis;
    expect(message).toContain('while its process lived on');
    expect(message).toContain('run 4 commands and applied 2 edits');
    run.send([{ type: 'closed', exitCode: 3 }]);
    expect(run.turn().diagnosis.message).toContain('exited with code 3');
  });

  test('becomes a notice after an hour, a dismissal or the next turn, but not a snooze', () => {
    expect(around(played('0.177.4/sigkill'), 60 * MINUTE)).toEqual(['connection-lost stuck', 'connection-lost notice']);

    const dismissed = played('0.177.4/sigkill');
    const request = { subject: 'turn', id: dismissed.turn().id };
    mute(dismissed.world(), { ...request, forMs: MINUTE }, dismissed.nowMs());
    dismissed.wait(SECOND);
    expect(stateOf(dismissed)).toBe('connection-lost stuck');
    mute(dismissed.world(), request, dismissed.nowMs());
    dismissed.wait(SECOND);
    expect(stateOf(dismissed)).toBe('connection-lost notice');
    expect(dismissed.world().turns.size + dismissed.world().sessions.size).toBe(0);

    const followed = played('0.177.4/sigkill');
    followed.send(fakeTurn({ threadId: followed.turn().threadId }).start(followed.nowMs() + 1), { session: 'next' });
    followed.wait(SECOND);
    expect(stateOf(followed)).toBe('connection-lost notice');
  });
});

test('answer-ignored names both ids, and clears with the right answer', () => {
  const run = played('0.177.4/approval-string-id', shortOf('exit'));
  expect(stateOf(run)).toBe('answer-ignored stuck');
  expect(run.turn().diagnosis.message).toContain('request 0 with id "0"');
  run.send([{ type: 'answer', id: '0', outcome: 'valid' }]);
  expect(stateOf(run)).toBeNull();
  expect(run.pastDiagnoses(run.turn()).map(({ code }) => code)).toEqual(['awaiting-approval', 'answer-ignored']);
});

test.each([
  ['approval-error', 'an error'],
  ['approval-wrong-shape', 'a result of the wrong shape'],
])('%s: the turn says why its command failed', (name, answer) => {
  expect(played(`0.177.4/${name}`).turn().notes).toEqual([
    expect.stringContaining(`A command failed because the client answered its approval request with ${answer}`),
  ]);
  expect(played('0.177.4/approval-declined').turn().notes).toEqual([]);
});

test('client-not-reading is stuck after 5 s, and silence starts afresh when the client reads again', () => {
  const { run } = started();
  run.send([{ type: 'backpressure', isBlocked: true, sinceMs: run.nowMs() }]);
  expect(around(run, 5 * SECOND)).toEqual([null, 'client-not-reading stuck']);
  run.wait(20 * MINUTE);
  run.send([{ type: 'backpressure', isBlocked: false, sinceMs: START_MS }]);
  expect(stateOf(run)).toBeNull();
});

test.each([
  ['approval-accepted', 'requestApproval', 'awaiting-approval', 'node --version'],
  ['file-change-approval', 'requestApproval', 'awaiting-approval', 'cart.js'],
  ['permission-request', 'requestApproval', 'awaiting-approval', 'Updating needs the network.'],
  ['user-input', 'requestUserInput', 'awaiting-input', 'How should half a cent be rounded?'],
  ['mcp-elicitation', 'elicitation/request', 'awaiting-input', 'Which currency does the store use?'],
])('%s needs a person all night, and no silence follows the answer', (name, line, code, quote) => {
  const run = pausedAt(`0.177.4/${name}`, line);
  const askedAtMs = run.nowMs();
  run.wait(20 * MINUTE);
  const { diagnosis } = run.turn();
  expect(diagnosis).toMatchObject({
    code,
    level: 'needs-you',
    sinceMs: askedAtMs,
    quote: expect.stringContaining(quote),
  });
  expect(diagnosis.cause + diagnosis.advice).not.toContain(quote);
  run.finish();
  expect([...run.everDiagnosed]).toEqual([code]);
  expect(stateOf(run)).toBeNull();
});

describe('awaiting-client', () => {
  test('names the method, as a notice after 30 s and stuck after 10 min', () => {
    const run = pausedAt('0.177.4/dynamic-tool', 'item/tool/call');
    const notice = 'awaiting-client notice';
    expect(around(run, 30 * SECOND, 10 * MINUTE)).toEqual([null, notice, notice, 'awaiting-client stuck']);
    expect(run.turn().diagnosis.cause).toContain('item/tool/call');
    run.finish();
    expect(stateOf(run)).toBeNull();
  });

  test('covers an unknown request that names no thread', () => {
    const { run } = started();
    run.send([{ type: 'ask', id: '7', method: 'future/thing', kind: 'client' }]);
    run.wait(MINUTE);
    expect(run.turn()).toMatchObject({
      time: { waitingMs: MINUTE },
      diagnosis: { cause: expect.stringContaining('future/thing') },
    });
  });
});

describe('waiting-on-subagent', () => {
  test('a parent that looks busy points at the approval its child waits on', () => {
    const run = pausedAt('0.177.4/subagent-approval', 'requestApproval');
    const [parent, child] = run.turns();
    expect(parent.diagnosis).toMatchObject({
      code: 'waiting-on-subagent',
      level: 'needs-you',
      causeTurnId: child.id,
      quote: 'node --version',
    });
    expect(child.diagnosis.message).toContain('If the client shows no prompt');
    run.finish();
    expect(run.turns().map(({ diagnosis }) => diagnosis)).toEqual([null, null]);
  });

  test("a wait that names nobody takes on a silent child's level", () => {
    const run = played('0.177.4/subagent-v2', upTo('"tool":"wait"'));
    expect(around(run, 10 * MINUTE)).toEqual(['waiting-on-subagent notice', 'waiting-on-subagent stuck']);
  });

  test('a parent waiting on a busy child is not silent, however long it takes', () => {
    const run = played('0.177.4/subagent', upTo('"tool":"wait"'));
    const { threadId, id: turnId } = run.turn(1);
    for (let step = 0; step < 30; step++) {
      run.wait(30 * SECOND);
      run.send([{ type: 'plan', threadId, turnId }]);
    }
    expect([...run.everDiagnosed]).toEqual([]);
  });
});

describe('not-started', () => {
  test('an accepted turn that never begins is stuck after 30 s', () => {
    const run = played('0.177.4/plain-answer', shortOf('"active"'));
    expect(around(run, 30 * SECOND)).toEqual([null, 'not-started stuck']);
  });

  test('an unanswered turn/start shows as a turn, which becomes the real one', () => {
    const run = pausedAt('0.177.4/plain-answer', 'turn/start');
    run.wait(29 * SECOND);
    expect(run.turns()).toEqual([]);
    run.wait(2 * SECOND);
    expect(run.turn().diagnosis).toMatchObject({
      code: 'not-started',
      cause: expect.stringContaining('neither answered'),
    });
    run.finish();
    expect(run.turns()).toMatchObject([{ id: played('0.177.4/plain-answer').turn().id, status: 'completed' }]);
    expect(run.signals()).toEqual([]);
  });

  test('a steer whose id never starts is no turn', () => {
    const run = played('0.141.0/steer-by-turn-start', shortOf('exit'));
    run.wait(5 * MINUTE);
    expect(run.turns()).toHaveLength(1);
    expect([...run.everDiagnosed]).toEqual([]);
  });
});

test('mcp-starting holds up 0.141.0 after its prompt, and 0.177.4 only before', () => {
  const promptIn = upTo('item/completed', 'userMessage');
  const old = played('0.141.0/mcp-startup-hang', promptIn);
  expect(around(old, 10 * SECOND)).toEqual([null, 'mcp-starting notice']);
  expect(old.turn().diagnosis.cause).toContain('docs');
  expect(around(played('0.177.4/mcp-startup-hang', upTo('turn/started')), 10 * SECOND)).toEqual([
    null,
    'mcp-starting notice',
  ]);
  expect(around(played('0.177.4/mcp-startup-hang', promptIn), 10 * SECOND)).toEqual([null, null]);
});

describe('model-retrying', () => {
  test('one retry is a notice after 30 s and stuck after 5 min, until output comes', () => {
    const run = pausedAt('0.177.4/model-stream-cut', 'willRetry');
    const notice = 'model-retrying notice';
    expect(around(run, 30 * SECOND, 5 * MINUTE)).toEqual([null, notice, notice, 'model-retrying stuck']);
    run.finish();
    expect(run.pastDiagnoses(run.turn())).toMatchObject([{ code: 'model-retrying', level: 'stuck' }]);
  });

  test('is only a notice once we have lost events, which may have told of the end', () => {
    const run = played('0.177.4/model-stream-cut', upTo('willRetry'));
    run.send([{ type: 'dropped', count: 9, detail: 'the spool was full' }]);
    run.wait(20 * MINUTE);
    expect(stateOf(run)).toBe('model-retrying notice');
  });

  test('a stream that dies again is a notice at once', () => {
    const run = played('0.177.4/model-stream-cut', upTo('willRetry'));
    run.send([
      { ...recordedEvents('0.177.4/model-stream-cut').find(({ type }) => type === 'turn-error'), atMs: run.nowMs() },
    ]);
    expect(run.turn().diagnosis).toMatchObject({ level: 'notice', cause: expect.stringContaining('retry 2') });
  });
});

test.each([
  ['with idle', shortOf('turn/completed')],
  ['without idle', upTo('item/completed', 'agentMessage')],
])('completion-missing is stuck 30 s after the final answer, %s', (_title, edit) => {
  const run = played('0.177.4/plain-answer', edit);
  expect(around(run, 30 * SECOND)).toEqual([null, 'completion-missing stuck']);
  expect(run.turn().diagnosis.message).toContain('final answer has arrived');
  expect(run.turn().time.modelMs).toBeLessThan(SECOND);
});

describe('looping', () => {
  function failing(commandKeys) {
    const { run, turn } = started();
    const states = [...commandKeys].map((commandKey, index) => {
      const id = `call-${index}`;
      const events = [...turn.startCommand(START_MS, 'npm test', id), ...turn.endCommand(START_MS, 'npm test', id, 1)];
      run.send(events.map((event) => ({ ...event, item: { ...event.item, commandKey } })));
      return stateOf(run);
    });
    return { run, states };
  }

  test('is a notice at the fifth failure, and clears when another command runs', () => {
    expect(failing('aaaaab').states).toEqual([null, null, null, null, 'looping notice', null]);
  });

  test('does not hide that the turn has since got stuck', () => {
    expect(around(failing('aaaaa').run, 10 * MINUTE)).toEqual(['looping notice', 'model-silent stuck']);
  });
});

test('tool-silent is a notice after 2 min and stuck after 10, and output clears it', () => {
  const { run, turn } = started();
  run.send(turn.startCommand(START_MS, 'make'));
  const notice = 'tool-silent notice';
  expect(around(run, 2 * MINUTE, 10 * MINUTE)).toEqual([null, notice, notice, 'tool-silent stuck']);
  run.send([
    {
      type: 'deltas',
      threadId: turn.threadId,
      turnId: turn.turnId,
      itemId: 'command',
      count: 1,
      length: 1,
      firstAtMs: run.nowMs(),
    },
  ]);
  expect(stateOf(run)).toBeNull();
  run.wait(3 * MINUTE);
  expect(run.turn().diagnosis.cause).toContain('its output has stopped');
});

describe('model-silent', () => {
  test('turn/started, then nothing', () => {
    const run = played('0.177.4/model-silent', upTo('turn/started'));
    const notice = 'model-silent notice';
    expect(around(run, MINUTE, 10 * MINUTE)).toEqual([null, notice, notice, 'model-silent stuck']);
    const exported = run.exported.flatMap(({ spans }) => spans).filter(({ kind }) => kind === 'diagnosis');
    expect(exported.map(({ name, level }) => `${name} ${level}`)).toEqual([notice, 'model-silent stuck']);
  });

  test('with a background command it may be a poll, and gets the longer delay', () => {
    const run = played('hard-cases/polled-build', upTo('tokenUsage'));
    expect(around(run, 2 * MINUTE)).toEqual([null, 'model-silent notice']);
    expect(run.turn().diagnosis.cause).toContain('polling');
  });

  test.each([
    ['silent-reasoning', 'summaryTextDelta'],
    ['polled-build', 'terminalInteraction'],
    ['dev-server', 'call_0004'],
  ])('five quiet minutes in %s are never stuck', (name, line) => {
    const run = played(`hard-cases/${name}`, delayed(5 * MINUTE, line));
    expect(run.pastDiagnoses(run.turn()).map(({ level }) => level)).toEqual(['notice']);
  });

  test("an idle thread's finished turn never goes silent", () => {
    const run = played('0.177.4/command-outlives-turn', upTo('turn/completed'));
    run.wait(30 * MINUTE);
    expect([...run.everDiagnosed]).toEqual([]);
  });

  test('a client that unsubscribed hides the work, which is not silence', () => {
    const run = played('hard-cases/unsubscribe', shortOf('status/changed', 'idle'));
    run.wait(30 * MINUTE);
    expect(run.turn().status).toBe('running');
    expect([...run.everDiagnosed]).toEqual([]);
  });
});

test('--stall-after sets every delay', () => {
  const run = played('0.177.4/model-silent', without('exit'), { delays: everyDelay(3 * SECOND) });
  expect(around(run, 3 * SECOND)).toEqual([null, 'model-silent stuck']);
});

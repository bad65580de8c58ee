import { describe, expect, test } from 'vitest';
import { fakeTurn } from '../../test/support/batches.ts';
import { MINUTE, playback, recordedEvents, SECOND, START_MS } from '../../test/support/playback.ts';
import { eventsOf, readRecording } from '../../test/support/recordings.ts';

const DROP = [{ type: 'eof', side: 'client' }, { type: 'closed' }];
const roots = (run) => run.exported.filter(({ ended }) => ended);

describe.each(['0.177.4', '0.141.0'])('three clients of one %s server', (version) => {
  const records = readRecording(`transport/observer-${version}`);
  const eventsOn = (conn) =>
    eventsOf(
      records.filter((record) => record.conn === conn),
      { startMs: START_MS },
    ).map((event) => ({ ...event, session: conn }));
  const [client, observer, client2] = ['client', 'observer', 'client2'].map(eventsOn);
  const drop = DROP.map((event) => ({ ...event, atMs: client.at(-1).atMs + 5, session: 'client' }));

  // Each tap's batches arrive on their own schedule, so either may be ahead.
  test.each([-300, -30, 0, 30, 300])('count each turn, wait and token once with the observer %i ms late', (lagMs) => {
    const arrivalMs = (event) => event.atMs + (event.session === 'observer' ? lagMs : 0);
    const run = playback({ mode: 'socket' });
    for (const event of [...client, ...drop, ...observer, ...client2].sort((a, b) => arrivalMs(a) - arrivalMs(b))) {
      run.wait(arrivalMs(event) - run.nowMs());
      run.send([event], { session: event.session });
    }
    const turns = run.turns();
    expect(turns.map(({ status }) => status)).toEqual(Array(5).fill('completed'));
    // The mock reports 100 tokens in and 10 out for each of a turn's two calls.
    expect(turns.map(({ tokens }) => [tokens.input, tokens.output])).toEqual(Array(5).fill([200, 20]));
    expect(turns.map((turn) => run.spans(turn).filter(({ kind }) => kind === 'wait').length)).toEqual([1, 1, 1, 1, 1]);
    expect(turns[4].time.waitingMs).toBeGreaterThan(3 * SECOND);
    expect(roots(run)).toHaveLength(5);
    expect(turns.flatMap(run.markers).filter(({ kind }) => kind === 'steer')).toEqual([]);
    expect([...run.everSignalled]).toEqual([]);
  });
});

describe('a turn lost on a socket', () => {
  function lost() {
    const turn = fakeTurn();
    const run = playback({ mode: 'socket' }).play([
      ...turn.start(START_MS),
      ...turn.askApproval(START_MS + SECOND, 'make'),
    ]);
    run.send(DROP);
    const resume = () => {
      const atMs = run.nowMs();
      run.send(
        [
          turn.askApproval(atMs, 'make')[1],
          ...turn.approve(atMs + 1),
          ...turn.endCommand(atMs + 1, 'make'),
          ...turn.end(atMs + 1),
        ],
        { session: 'second' },
      );
    };
    return { run, resume };
  }

  test('goes on as one span if it shows up within ten minutes', () => {
    const { run, resume } = lost();
    run.wait(9 * MINUTE);
    expect(run.turn()).toMatchObject({ status: 'lost', durationMs: SECOND });
    expect(roots(run)).toEqual([]);
    resume();
    expect(run.turns()).toMatchObject([{ status: 'completed', diagnosis: null, time: { waitingMs: 9 * MINUTE + 1 } }]);
    expect(roots(run)).toHaveLength(1);
  });

  test('is exported after ten minutes, and what follows is a new, linked span', () => {
    const { run, resume } = lost();
    run.wait(11 * MINUTE);
    resume();
    const [first, second] = roots(run);
    expect(first.spans.at(-1).outcome).toBe('unfinished');
    expect(second.links).toEqual([{ relation: 'continues', traceId: first.trace.traceId, spanId: first.turnSpanId }]);
    expect(second.turnSpanId).not.toBe(first.turnSpanId);
    expect(run.turns()).toMatchObject([{ status: 'completed' }]);
  });
});

test('a tap behind a tap counts a turn once, with no steer', () => {
  const outer = recordedEvents('0.177.4/coding-turn');
  const inner = outer.map((event) => ({
    ...event,
    session: 'inner',
    ...(event.trace && { trace: { ...event.trace, spanId: [...event.trace.spanId].reverse().join('') } }),
  }));
  const alone = playback().play(outer);
  const run = playback().play(outer.flatMap((event, index) => [inner[index], event]));
  expect(run.turns()).toMatchObject([
    { tokens: alone.turn().tokens, time: alone.turn().time, spanCount: alone.turn().spanCount },
  ]);
  expect(run.markers(run.turn())).toEqual(alone.markers(alone.turn()));
});

test('the same turn id on two threads is two turns', () => {
  const [first, second] = ['a', 'b'].map((threadId) => fakeTurn({ threadId, turnId: '1' }));
  const run = playback().play([...first.start(START_MS), ...second.start(START_MS + 1), ...second.end(START_MS + 2)]);
  expect(run.turns().map(({ threadId, status }) => [threadId, status])).toEqual([
    ['a', 'running'],
    ['b', 'completed'],
  ]);
});

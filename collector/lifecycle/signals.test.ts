import { expect, test } from 'vitest';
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
} from '../../test/support/playback.ts';
import { onLogged } from './logged-signals.ts';

const counts = (run) =>
  Object.fromEntries(run.signals().map(({ kind, evidence, count }) => [`${kind} ${evidence}`, count]));

test('a flood gives the counts of the recording, and a line seen twice counts once', () => {
  const run = playback();
  const events = recordedEvents('transport/overload-stdio-0.177.4');
  run.sleep(events.at(-1).atMs - START_MS);
  run.send(events);
  expect(counts(run)).toEqual({ 'overloaded reported': 84, 'queue-full reported': 513 });

  const fromDatabase = (count) =>
    onLogged(
      run.world(),
      run.world().sessions.get('tap'),
      { kind: 'queue-full', atMs: run.nowMs(), detail: '', count },
      'database',
    );
  fromDatabase(500);
  run.wait(31 * SECOND);
  expect(counts(run)).toEqual({
    'overloaded reported': 84,
    'queue-full reported': 513,
    'unanswered-request inferred': 513,
  });
  fromDatabase(20);
  run.commit();
  expect(counts(run)['queue-full reported']).toBe(520);
});

test.each(['text', 'json'])('stderr as %s reports each kind', (format) => {
  expect(counts(played(`transport/stderr-${format}-0.177.4`))).toEqual({
    'queue-full reported': 3,
    'slow-client reported': 3,
    'drain-timeout reported': 1,
  });
});

test('a slow request is flagged behind the older one on its thread, and withdrawn when its reply comes', () => {
  const run = played('0.177.4/steer', upTo('turn/steer'));
  const steer = recordedEvents('0.177.4/steer').find(({ intent }) => intent === 'steer');
  run.send([
    {
      ...steer,
      id: '"later"',
      method: 'thread/read',
      intent: undefined,
      trace: { ...steer.trace, spanId: 'c'.repeat(16) },
    },
  ]);
  run.wait(31 * SECOND);
  expect(run.signals()).toMatchObject([{ count: 2, detail: expect.stringContaining('queued behind turn/steer') }]);
  expect(run.markers(run.turn()).filter(({ kind }) => kind === 'signal')).toHaveLength(1);
  run.send([steer.id, '"later"'].map((id) => ({ type: 'response', id })));
  expect(run.signals()).toEqual([]);
  expect(run.markers(run.turn()).filter(({ kind }) => kind === 'signal')).toEqual([]);
});

test('a long command/exec is not unanswered', () => {
  expect([...played('hard-cases/slow-request', delayed(10 * MINUTE, 'exitCode')).everSignalled]).toEqual([]);
});

test.each(
  ['0.177.4', '0.141.0'].flatMap((version) => [
    [`${version}/plain-answer`, ['agentMessage/delta'], 'missing-deltas'],
    [`${version}/coding-turn`, ['item/completed', 'fileChange'], 'missing-event'],
    [`${version}/plain-answer`, ['turn/started'], 'missing-event'],
    [`${version}/review`, ['turn/started'], 'missing-event'],
    [`${version}/command`, ['item/started', 'commandExecution'], 'missing-event'],
    [`${version}/plain-answer`, ['item/completed', 'agentMessage'], 'missing-event'],
    [`${version}/multi-turn`, ['turn/completed'], 'missing-event'],
  ]),
)('%s without one %j gives %s, on that turn', (name, parts, kind) => {
  const run = played(name, without(...parts));
  expect(counts(run)).toEqual({ [`${kind} inferred`]: 1 });
  expect(
    run
      .markers(run.turn())
      .map(({ text }) => text)
      .join(),
  ).toContain(kind);
  expect(run.turns().map(({ status, tokens }) => [status, tokens])).toEqual(
    played(name)
      .turns()
      .map(({ status, tokens }) => [status, tokens]),
  );
});

test("an edit whose end went missing does not take the rest of its turn's time", () => {
  const toolMs = (edit?) => played('0.177.4/coding-turn', edit).turn().time.toolMs;
  expect(toolMs(without('item/completed', 'fileChange')) - toolMs()).toBeLessThan(100);
});

test('our own loss is reported as ours, and is no evidence against Codex', () => {
  const events = recordedEvents('0.177.4/coding-turn');
  const cut = events.findIndex(({ item }) => item?.role === 'edit') + 1;
  const run = playback().play(events.slice(0, cut));
  run.send([], { skip: 2 });
  run.play(events.slice(cut + 6));
  expect(counts(run)).toEqual({ 'tap-dropped reported': 2 });
  expect(run.turn()).toMatchObject({ status: 'completed', notes: [expect.stringContaining('incomplete')] });
});

test('a socket cut off while its client was not reading is inferred, until Codex reports it', () => {
  const streaming = () => played('0.177.4/plain-answer', shortOf('item/completed', 'agentMessage'), { mode: 'socket' });
  const hangUp = [{ type: 'eof', side: 'server' }, { type: 'closed' }];
  const reading = streaming();
  reading.send(hangUp);
  expect(counts(reading)).toEqual({});

  const run = streaming();
  run.send([{ type: 'backpressure', isBlocked: true, sinceMs: run.nowMs() }, ...hangUp]);
  expect(counts(run)).toEqual({ 'slow-client inferred': 1 });
  onLogged(
    run.world(),
    run.world().sessions.get('tap'),
    { kind: 'slow-client', atMs: run.nowMs(), detail: '', count: 1 },
    'database',
  );
  run.commit();
  expect(counts(run)).toEqual({ 'slow-client reported': 1 });
});

test('a request is not unanswered while its client is not reading the replies', () => {
  const run = played('0.177.4/mcp-required-hang', upTo('thread/start'));
  run.send([{ type: 'backpressure', isBlocked: true, sinceMs: run.nowMs() }]);
  run.wait(MINUTE);
  expect(run.signals()).toEqual([]);
});

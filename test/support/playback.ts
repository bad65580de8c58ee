// Plays events through the real lifecycle and an in-memory store, on a clock that the test moves.

import { loadWorld } from '../../collector/engine/load-world.ts';
import { DEFAULT_DELAYS } from '../../collector/lifecycle/delays.ts';
import { openSpansOf } from '../../collector/lifecycle/open-spans.ts';
import { receiveBatch } from '../../collector/lifecycle/receive.ts';
import { tick } from '../../collector/lifecycle/tick.ts';
import { forgetChanges } from '../../collector/lifecycle/world.ts';
import { inTransaction, openDatabase } from '../../collector/store/database.ts';
import { readSession, readSignals } from '../../collector/store/sessions.ts';
import { readSpansJson } from '../../collector/store/spans.ts';
import { readThread } from '../../collector/store/threads.ts';
import { queryTurns } from '../../collector/store/turn-query.ts';
import { readTurnTree } from '../../collector/store/turn-tree.ts';
import { writeChanges } from '../../collector/store/write-changes.ts';
import { batchSchema } from '../../shared/events.ts';
import { spansOf } from '../../shared/track-spans.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { eventsOf, readRecording } from './recordings.ts';

export const START_MS = Date.UTC(2027, 0, 3, 12);
export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
const TICK_MS = 2500;

export function playback({ delays = DEFAULT_DELAYS, mode = 'stdio', isLocal = true, startMs = START_MS } = {}) {
  const database = openDatabase(':memory:');
  let nowMs = startMs;
  let world = loadWorld(database, delays, nowMs);
  const sequences = new Map();
  const silenced = new Set();
  const exported = [];
  /** Every diagnosis and signal that was ever shown, even for a moment. */
  const everDiagnosed = new Set();
  const everSignalled = new Set();

  function commit() {
    const { changes } = world;
    inTransaction(database, () => writeChanges(database, changes));
    exported.push(...structuredClone(changes.exports));
    for (const { kind } of changes.signalHits) everSignalled.add(kind);
    for (const { view } of [...changes.turns, ...changes.sessions])
      if (view.diagnosis) everDiagnosed.add(view.diagnosis.code);
    forgetChanges(world);
  }

  function send(
    events,
    { session = 'tap', skip = 0, clockAheadMs = 0, delivery = {}, knownUntilMs = nowMs, ...info } = {},
  ) {
    const sequence = (sequences.get(session) ?? 0) + 1 + skip;
    sequences.set(session, sequence);
    const batch = batchSchema.parse({
      version: 1,
      session: {
        id: session,
        mode,
        startedAtMs: startMs + clockAheadMs,
        host: 'devbox',
        user: 'dev',
        pid: 1,
        locality: 'here',
        bootId: 'boot',
        ...info,
      },
      sequence,
      atMs: knownUntilMs + clockAheadMs,
      events: events.map((event) => ({ ...event, atMs: (event.atMs ?? nowMs) + clockAheadMs })),
    });
    const onFault = (error) => {
      throw error;
    };
    receiveBatch(world, batch, { nowMs, sentAtMs: nowMs + clockAheadMs, isLocal, onFault, ...delivery });
    commit();
  }

  /** Lets time pass, with heartbeats from every tap that has not been silenced. */
  function wait(durationMs) {
    for (const untilMs = nowMs + durationMs; nowMs < untilMs; ) {
      nowMs = Math.min(untilMs, nowMs + TICK_MS);
      for (const [id, { view, contactAtMs }] of world.sessions) {
        if (!view.ending && !silenced.has(id) && nowMs - contactAtMs >= 10 * SECOND) send([], { session: id });
      }
      tick(world, nowMs);
      commit();
    }
  }

  const turns = (query = {}) =>
    queryTurns(database, { order: 'asc', limit: 1000, ...query }).turns.map((turn) => turnAt(turn, nowMs));
  const recordOf = (turn) => readTurnTree(database, turn.id)[0];

  return {
    database,
    exported,
    everDiagnosed,
    everSignalled,
    send,
    wait,
    turns,
    commit,
    world: () => world,
    nowMs: () => nowMs,
    /** Sends each event in a batch of its own, when its time comes. */
    play(events, options = {}) {
      for (const event of events) {
        wait(event.atMs - nowMs);
        send([event], { session: event.session ?? 'tap', ...options });
      }
      return this;
    },
    silence: (session = 'tap') => silenced.add(session),
    /** The whole machine sleeps: no tick and no heartbeat. */
    sleep(durationMs) {
      nowMs += durationMs;
    },
    restart() {
      world = loadWorld(database, delays, nowMs);
    },
    turn: (index = 0) => turns().at(index),
    session: (id = 'tap') => readSession(database, id).view,
    thread: (id) => readThread(database, id).view,
    signals: () => readSignals(database, 100),
    markers: (turn) => recordOf(turn).turn.markers,
    pastDiagnoses: (turn) => recordOf(turn).turn.pastDiagnoses,
    spans(turn) {
      const { position, turn: record } = recordOf(turn);
      return spansOf({ spans: JSON.parse(readSpansJson(database, position)), openSpans: openSpansOf(record) });
    },
  };
}

/** `edit` changes the recording's records before the tap reads them. */
export const recordedEvents = (name, edit = (records) => records) =>
  eventsOf(edit(readRecording(name)), { startMs: START_MS });

export const played = (name, edit?, options?) => playback(options).play(recordedEvents(name, edit));

const holds = (record, parts) => parts.every((part) => record.line?.includes(part));

function indexOf(records, parts) {
  const index = records.findIndex((record) => (parts[0] === 'exit' ? record.dir === 'exit' : holds(record, parts)));
  if (index < 0) throw new Error(`no record holds ${parts}`);
  return index;
}

/** Edits that name a record by the texts in its line, or as 'exit'. */
export const upTo =
  (...parts) =>
  (records) =>
    records.slice(0, indexOf(records, parts) + 1);
export const shortOf =
  (...parts) =>
  (records) =>
    records.slice(0, indexOf(records, parts));
export const without =
  (...parts) =>
  (records) =>
    records.toSpliced(indexOf(records, parts), 1);
export const delayed =
  (delayMs, ...parts) =>
  (records) => {
    const from = indexOf(records, parts);
    return records.map((record, index) => (index < from ? record : { ...record, t: record.t + delayMs }));
  };

/** The session as a client that had opted out of these notifications would have seen it. */
export const optedOut =
  (...methods) =>
  (records) =>
    records.flatMap((record) => {
      const message = record.dir === 'c2s' || record.dir === 's2c' ? JSON.parse(record.line) : {};
      if (message.method !== 'initialize') return methods.includes(message.method) ? [] : record;
      message.params.capabilities = { optOutNotificationMethods: methods };
      return { ...record, line: JSON.stringify(message) };
    });

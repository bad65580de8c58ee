import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MINUTE, playback, recordedEvents } from '../../test/support/playback.ts';

const RECORDINGS = [
  ...[
    'coding-turn',
    'subagent-approval',
    'subagent-v2',
    'review',
    'compaction',
    'steer-by-turn-start',
    'approval-overlap',
    'model-stream-cut',
    'interrupt-approval',
    'context-window',
  ].map((name) => `0.177.4/${name}`),
  ...['review', 'steer-by-turn-start'].map((name) => `0.141.0/${name}`),
  ...['reused-child', 'polled-build', 'dev-server', 'unsubscribe'].map((name) => `hard-cases/${name}`),
].map((name) => recordedEvents(name));

const position = fc.nat(1000);
const mutation = fc.record({
  kind: fc.constantFrom('drop', 'repeat', 'move', 'elsewhere', 'stall', 'close'),
  from: position,
  to: position,
});

function mutate(events, { kind, from, to }) {
  const [index, target] = [from % events.length, to % events.length];
  const event = events[index];
  if (kind === 'drop') return events.toSpliced(index, 1);
  if (kind === 'repeat') return events.toSpliced(target, 0, event);
  if (kind === 'move') return events.toSpliced(index, 1).toSpliced(target, 0, event);
  if (kind === 'close') return events.toSpliced(index, 0, { type: 'closed', atMs: event.atMs, session: event.session });
  return events.map((each, at) =>
    at < index
      ? each
      : kind === 'stall'
        ? { ...each, atMs: each.atMs + 40_000 }
        : { ...each, session: `tap-${to % 3}` },
  );
}

test('recordings with events dropped, repeated and reordered give no crash and no negative time', () => {
  fc.assert(
    fc.property(
      fc.nat(RECORDINGS.length - 1),
      fc.constantFrom('stdio', 'socket'),
      fc.array(mutation, { maxLength: 12, size: 'max' }),
      (recording, mode, mutations) => {
        const run = playback({ mode, isLocal: false }).play(mutations.reduce(mutate, RECORDINGS[recording]));
        for (const session of [...run.world().sessions.keys()]) run.send([{ type: 'closed' }], { session });
        run.sleep(61 * MINUTE);
        run.wait(5000);
        for (const turn of run.turns()) {
          const parts = Object.values(turn.time);
          expect(Math.min(...parts)).toBeGreaterThanOrEqual(0);
          expect(parts.reduce((sum, part) => sum + part)).toBe(turn.durationMs);
          expect(turn.status).not.toBe('running');
          expect(turn.parentTurnId).not.toBe(turn.id);
        }
        for (const { startMs, endMs } of run.exported.flatMap(({ spans }) => spans))
          expect(endMs).toBeGreaterThanOrEqual(startMs);
        const { sessions, threads, turns } = run.world();
        expect([sessions.size, threads.size, turns.size]).toEqual([0, 0, 0]);
      },
    ),
    { seed: 20270104, numRuns: Number(process.env.FUZZ_RUNS ?? 150) },
  );
});

import { readdirSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { destinationFolder, spoolSize } from '../../collector/tap/spool.ts';
import { spansOf } from '../../shared/track-spans.ts';
import manifest from '../fixtures/recordings/manifest.json' with { type: 'json' };
import { startCollector } from '../support/collector.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';
import { until } from '../support/until.ts';
import { freshTake, startReplayingTap } from './replaying-tap.ts';

const TAPS = 20;
const KILLS = 50;
const SEED = 7;
const RECORDINGS = ['coding-turn', 'subagent-approval', 'multi-turn', 'approval-declined', 'model-stream-cut'].map(
  (name) => `0.177.4/${name}`,
);
const sum = (values) => values.reduce((total, value) => total + value, 0);

async function storedTracks(collector) {
  const tracks = [];
  for (const { id } of await collector.turns('order=asc&limit=1000'))
    tracks.push((await collector.turnDetail(id)).tracks[0]);
  return tracks;
}

/** All that is stored of one take, but for ids, times and the model's gaps, which the times decide. */
const outlineOf = (tracks, take) =>
  tracks
    .filter(({ turn }) => take.ids.has(turn.threadId))
    .map(({ turn: { status, tokens, prompt, notes, parentTurnId }, ...track }) => ({
      status,
      tokens,
      prompt,
      notes,
      isSubAgent: parentTurnId !== null,
      markers: track.markers.map(({ text }) => text),
      spans: spansOf(track)
        .filter(({ kind }) => kind !== 'model')
        .map(({ kind, name, outcome, preview, deltas }) => [kind, name, outcome, preview, deltas?.count].join())
        .sort(),
    }));

async function undisturbedOutlines() {
  const collector = await startCollector();
  const tap = await startReplayingTap(collector.env);
  const takes = RECORDINGS.map((name) => freshTake(name));
  for (const { frames } of takes) await tap.play(frames);
  await tap.close();
  await collector.flush();
  const tracks = await storedTracks(collector);
  await collector.kill();
  return new Map(takes.map((take) => [take.name, outlineOf(tracks, take)]));
}

async function holdApproval(collector, launcher?) {
  const tap = await startReplayingTap(collector.env, launcher);
  const take = freshTake('0.177.4/approval-accepted');
  const [untilAsked, rest] = take.splitAfter('requestApproval');
  await tap.play(untilAsked);
  const turn = async () => (await collector.turns(`threadId=${take.threadId}`))[0];
  const { diagnosis } = await until(async () => (await turn())?.diagnosis && turn());
  return { tap, take, turn, diagnosis, finish: () => tap.play(rest).then(tap.close) };
}

test(`after ${KILLS} kills under ${TAPS} streaming taps, the store and the export equal an undisturbed run's`, {
  timeout: 300_000,
}, async () => {
  const startedAtMs = Date.now();
  const expected = await undisturbedOutlines();
  for (const name of RECORDINGS)
    expect(expected.get(name).map(({ status }) => status)).toEqual(manifest[`${name}.jsonl`].turns);

  const backend = await startOtlpBackend();
  onTestFinished(backend.close);
  const collector = await startCollector({
    env: { OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `${backend.url}/v1/traces`, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
  });
  const held = await holdApproval(collector);

  const takes = [];
  let isKilling = true;
  // Sessions end too, often with no collector there, so that kills also fall within the spool's drain.
  async function keepStreaming(lane) {
    while (isKilling) {
      const tap = await startReplayingTap(collector.env);
      for (let played = 0; played <= lane % 4 && isKilling; played++) {
        const take = freshTake(RECORDINGS[takes.length % RECORDINGS.length]);
        takes.push(take);
        await tap.play(take.frames, () => (isKilling ? 100 : 1));
      }
      expect(await tap.close()).toEqual({ code: 0, signal: null });
    }
  }
  const lanes = Array.from({ length: TAPS }, (_, lane) => keepStreaming(lane));
  for (const aliveMs of fc.sample(fc.noBias(fc.nat(400)), { seed: SEED, numRuns: KILLS })) {
    await sleep(aliveMs);
    await collector.restart();
  }
  isKilling = false;
  await Promise.all(lanes);

  expect((await held.turn()).diagnosis).toEqual(held.diagnosis);
  const heldMs = Date.now() - held.diagnosis.sinceMs;
  await held.finish();
  await collector.flush();
  expect((await held.turn()).time.waitingMs).toBeGreaterThanOrEqual(heldMs - 2);

  const tracks = await storedTracks(collector);
  for (const take of takes) expect(outlineOf(tracks, take), take.name).toEqual(expected.get(take.name));
  expect(tracks).toHaveLength(sum(takes.map(({ name }) => expected.get(name).length)) + 1);
  expect(await collector.api('/api/signals')).toEqual([]);
  expect((await collector.board()).sessions).toEqual([]);

  const { counts } = await collector.api(`/api/charts?fromMs=${startedAtMs}&toMs=${Date.now()}`);
  expect(sum(counts.turns[0].values)).toBe(tracks.length);
  expect(sum(counts.outputTokens[0].values)).toBe(sum(tracks.map(({ turn }) => turn.tokens.output)));

  // A kill between sending and noting it sends a span again, but under the same id.
  await until(async () => (await collector.api('/api/health')).export.backlogSpans === 0);
  const exportedIds = new Set(backend.spans.map(({ spanId }) => spanId));
  const storedIds = tracks.flatMap(({ turn, spans }) => [turn.spanId, ...spans.map(({ id }) => id)]);
  expect(storedIds.filter((id) => !exportedIds.has(id))).toEqual([]);
  const turnSpans = backend.spans.filter(({ name }) => name.startsWith('invoke_agent'));
  expect(new Set(turnSpans.map(({ spanId }) => spanId)).size).toBe(tracks.length);
});

test.runIf(process.platform === 'linux')("a killed tap's turn is lost, even if nobody collects its exit", async () => {
  const collector = await startCollector();
  const reaped = await holdApproval(collector);
  // The shell turns into `sleep`, which never waits for the child that it inherits.
  const zombie = await holdApproval(collector, ['sh', '-c', 'exec 3<&0; "$@" <&3 & exec sleep 600', 'sh']);
  const { pid } = zombie.tap.child;
  const zombiePid = Number(readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8'));

  reaped.tap.child.kill('SIGKILL');
  process.kill(zombiePid, 'SIGKILL');
  for (const { turn } of [reaped, zombie]) {
    await until(async () => (await turn()).status === 'lost');
    expect((await turn()).diagnosis).toMatchObject({ code: 'connection-lost', level: 'stuck' });
  }
  expect(readFileSync(`/proc/${zombiePid}/status`, 'utf8')).toMatch(/State:\s+Z/);
});

test('a paused tap comes back as the same session, though the collector drained its spool meanwhile', async () => {
  const collector = await startCollector();
  const folder = stateFolderAt(collector.home);
  const { tap, turn, finish } = await holdApproval(collector);
  const { sessionId } = await turn();

  await collector.kill();
  const meanwhile = freshTake('0.177.4/plain-answer');
  await tap.play(meanwhile.frames);
  await until(() => spoolSize(folder).batches > 0);
  tap.child.kill('SIGSTOP');
  // As after a long pause, when the collector no longer leaves the spool to its tap.
  for (const name of readdirSync(destinationFolder(folder))) utimesSync(join(destinationFolder(folder), name), 0, 0);
  await collector.restart();
  await collector.flush();
  expect(spoolSize(folder).batches).toBe(0);
  expect((await collector.board()).sessions).toMatchObject([{ id: sessionId, ending: null }]);
  expect(await turn()).toMatchObject({ status: 'running', diagnosis: { code: 'awaiting-approval' } });

  tap.child.kill('SIGCONT');
  await finish();
  await collector.flush();
  expect(await collector.turns()).toMatchObject(Array(2).fill({ sessionId, status: 'completed', notes: [] }));
  expect(await collector.api('/api/signals')).toEqual([]);
});

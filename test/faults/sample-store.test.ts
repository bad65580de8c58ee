// Every version must open the stores that released ones wrote. To write the sample of a new format:
//   npm run build && WRITE_SAMPLE_STORE=1 npx vitest run test/faults/sample-store.test.ts
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { MIGRATIONS } from '../../collector/store/migrations.ts';
import { spansOf } from '../../shared/track-spans.ts';
import manifest from '../fixtures/recordings/manifest.json' with { type: 'json' };
import { fakeTap } from '../support/batches.ts';
import { startCollector, throwawayHome } from '../support/collector.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';
import { PROJECT_ROOT } from '../support/paths.ts';
import { eventsOf, readRecording } from '../support/recordings.ts';
import { until } from '../support/until.ts';
import { DAY_MS, exportThatIsDown } from './history.ts';

const FIXTURES = join(PROJECT_ROOT, 'test', 'fixtures');
const sampleFile = (format) => join(FIXTURES, 'stores', `format-${format}.sqlite.gz`);
const KEEP_FOR_EVER = { TURNSCOPE_RETAIN_FOR: '36500d' };
/** When the native recording began, from its README. The others are placed at the same time. */
const START_MS = 1798949247363;
/** Each is played as a session with this id and label. */
const RECORDINGS = {
  waiting: '0.177.4/approval-accepted',
  delegating: '0.177.4/subagent-approval',
  overloaded: 'transport/stderr-text-0.177.4',
  measured: 'transport/native-otel-0.177.4',
};

const eventsIn = (session) => eventsOf(readRecording(RECORDINGS[session]), { startMs: START_MS });
const tapOf = (session) => fakeTap({ id: session, label: session, startedAtMs: START_MS });
const batchOf = (tap, events) => tap.batch(events, events.at(-1).atMs);
const truthOf = (session) => manifest[`${RECORDINGS[session]}.jsonl`];
const sum = (values) => values.reduce((total, value) => total + value, 0);
const nativeRequest = () =>
  JSON.parse(readFileSync(join(FIXTURES, 'recordings', `${RECORDINGS.measured}.otlp.json`), 'utf8'));

/** The waiting session's two batches: up to its approval request, and from there on. */
function waitingBatches() {
  const events = eventsIn('waiting');
  const answerAt = events.findIndex(({ type }) => type === 'answer');
  const tap = tapOf('waiting');
  return [events.slice(0, answerAt), events.slice(answerAt)].map((part) => batchOf(tap, part));
}

/** As a tap that is catching up sends it, so that the present time has no part in the result. */
const deliver = (collector, batch) => collector.api('/v1/events?behind=true', batch, collector.sendToken);

test.runIf(process.env.WRITE_SAMPLE_STORE)('writes the sample of the current format', async () => {
  const collector = await startCollector({ env: { ...KEEP_FOR_EVER, ...(await exportThatIsDown()) } });
  await deliver(collector, waitingBatches()[0]);
  for (const session of ['delegating', 'overloaded', 'measured'])
    await deliver(collector, batchOf(tapOf(session), eventsIn(session)));
  await collector.api('/v1/traces', nativeRequest(), collector.sendToken);
  await collector.kill('SIGTERM');
  writeFileSync(sampleFile(MIGRATIONS.length), gzipSync(readFileSync(stateFolderAt(collector.home).storeFile)));
});

test.each(MIGRATIONS.map((_, index) => index + 1))(
  'a store of format %i opens, and its work goes on',
  async (format) => {
    const folder = stateFolderAt(throwawayHome());
    mkdirSync(folder.root);
    writeFileSync(folder.storeFile, gunzipSync(readFileSync(sampleFile(format))));
    const backend = await startOtlpBackend();
    onTestFinished(backend.close);
    const collector = await startCollector({
      home: folder.root,
      env: { ...KEEP_FOR_EVER, OTEL_EXPORTER_OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json' },
    });
    const turnsOf = (session) => collector.turns(`label=${session}&order=asc`);

    const [parent, child] = await turnsOf('delegating');
    const { turns, modelCalls, holds } = truthOf('delegating');
    expect([parent.status, child.status]).toEqual(turns);
    expect(child.parentTurnId).toBe(parent.id);
    expect(parent.tokens.input + child.tokens.input).toBe(sum(modelCalls.map(({ usage }) => usage.input)));
    expect(Math.abs(child.time.waitingMs - holds[0].holdMs)).toBeLessThan(100);
    expect(await collector.turns('search=sub-agent+look')).toMatchObject([{ id: parent.id }]);

    const [measured] = await turnsOf('measured');
    expect(measured.modelTime).toBe('measured');
    expect(spansOf((await collector.turnDetail(measured.id)).tracks[0]).map(({ name }) => name)).toContain('HTTP 500');
    expect(await collector.api('/api/signals')).toContainEqual(
      expect.objectContaining({ sessionId: 'overloaded', kind: 'queue-full', evidence: 'reported' }),
    );

    expect(await turnsOf('waiting')).toMatchObject([{ status: 'running', diagnosis: { code: 'awaiting-approval' } }]);
    for (const batch of waitingBatches()) await deliver(collector, batch);
    const [answered] = await turnsOf('waiting');
    expect([answered.status]).toEqual(truthOf('waiting').turns);
    expect(Math.abs(answered.time.waitingMs - truthOf('waiting').holds[0].holdMs)).toBeLessThan(100);

    const { counts } = await collector.api(`/api/charts?fromMs=${START_MS - DAY_MS}&toMs=${START_MS + DAY_MS}`);
    expect(sum(counts.turns[0].values)).toBe(4);
    await until(async () => (await collector.api('/api/health')).export.backlogSpans === 0);
    const exportedIds = backend.spans.filter(({ name }) => name.startsWith('invoke_agent')).map(({ spanId }) => spanId);
    expect(exportedIds.sort()).toEqual([parent, child, measured, answered].map(({ spanId }) => spanId).sort());
  },
);

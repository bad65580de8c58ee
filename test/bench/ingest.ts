// Spans stored a second. Our clock stops at the last acknowledgement, which comes after the commit.
import { sendAll, startCollector, startSink } from './collector.ts';
import { eventually, interleaved, peakMb, report, timedMs } from './measure.ts';
import { hasAutotel, hasJaeger, inChunks, startAutotel, startJaeger, zipkinTrace } from './stores.ts';
import { toolsFor, workload } from './workload.ts';

const SPANS = 100_000;
const USUAL = { count: 100, turnsEach: 50 };
const OTHER_SHAPES = {
  'ten times as many': { count: 1000, turnsEach: 50, spanMs: 86_400_000 },
  'turns of 200 spans': { count: 50, turnsEach: 10, turnsPerBatch: 3, tools: toolsFor(200) },
  'one thread of 10,000 turns': { count: 1, turnsEach: 10_000 },
  '5,000 sessions of one turn': { count: 5000, turnsEach: 1 },
};

/** Counted in the store, so that a fault which loses spans cannot pass for speed. */
async function storedSpans(collector) {
  let [spans, cursor] = [0, ''];
  do {
    const { turns, next } = JSON.parse(await collector.get(`/api/turns?limit=1000&cursor=${cursor}`));
    spans += turns.reduce((sum, { spanCount }) => sum + spanCount + 1, 0);
    cursor = next;
  } while (cursor);
  return spans;
}

async function timeOurs(shape, env = {}) {
  const sessions = [...workload(1).sessions(shape)].map((bodies) => bodies.map((body) => Buffer.from(body)));
  const collector = await startCollector({ env });
  const elapsedMs = await timedMs(() => sendAll(sessions, collector.send));
  const figures = { memoryMb: peakMb(collector.pid), perSecond: (1000 * (await storedSpans(collector))) / elapsedMs };
  await collector.kill();
  return figures;
}

async function timePeer(startPeer) {
  const peer = await startPeer();
  const { hex } = workload(1);
  const spans = Array.from({ length: SPANS / 20 }, () => zipkinTrace(hex, 20)).flat();
  const bodies = inChunks(spans, 500).map((chunk) => [Buffer.from(peer.encode(chunk))]);
  const elapsedMs = await timedMs(async () => {
    await sendAll(bodies, peer.send);
    await eventually(async () => (await peer.stored()) >= SPANS);
  });
  const figures = { memoryMb: peakMb(peer.pid), perSecond: (1000 * SPANS) / elapsedMs };
  await peer.kill();
  return figures;
}

export async function ingest() {
  const { ours, jaeger } = await interleaved(3, {
    ours: () => timeOurs(USUAL),
    ...(hasJaeger && { jaeger: () => timePeer(startJaeger) }),
  });
  const rate = { against: 'Jaeger', baseline: jaeger?.perSecond };
  report('Collector: spans stored, 20 a turn', ours.perSecond, '/s', { ...rate, atLeast: jaeger && 2 });
  report('Collector: peak memory in that', ours.memoryMb, 'MB', {
    against: 'Jaeger',
    baseline: jaeger?.memoryMb,
    atMost: jaeger && 0.5,
  });
  if (hasAutotel) {
    const autotel = await timePeer(startAutotel);
    report('  the same, beside autotel-devtools', ours.perSecond, '/s', {
      against: 'autotel',
      baseline: autotel.perSecond,
    });
    report('  its memory', ours.memoryMb, 'MB', { against: 'autotel', baseline: autotel.memoryMb });
  }
  for (const [name, shape] of Object.entries(OTHER_SHAPES))
    report(`  ${name}`, (await timeOurs(shape)).perSecond, '/s', rate);

  const sink = await startSink();
  const exporting = await timeOurs(USUAL, { OTEL_EXPORTER_OTLP_ENDPOINT: sink.url });
  sink.close();
  report('  with export on', exporting.perSecond, '/s', rate);
}

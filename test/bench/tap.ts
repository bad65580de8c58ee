// The tap, with a collector attached, beside a bare pipe and a wrapper that holds the SDK.
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { built, start, startCollector, startSink } from './collector.ts';
import { coreShare, interleaved, median, peakMb, repeated, report, timedMs } from './measure.ts';

const FLOOD_MESSAGES = 500_000;
const LARGE_FRAMES = { count: 200, bytes: 1_000_000 };
const IDLE_MS = 40_000;

const peer = (name) => [process.execPath, fileURLToPath(new URL(`peers/${name}.mjs`, import.meta.url))];

function connect(wrapper, env) {
  const { child, pid, closed } = start([...wrapper, ...peer('echo-server')], env);
  let [tail, marker, arrived] = ['', '', () => {}];
  child.stdout.on('data', (chunk) => {
    tail = (tail + chunk.latin1Slice(Math.max(0, chunk.length - 64))).slice(-64);
    if (tail.endsWith('\n') && tail.includes(marker)) arrived();
  });
  let id = 0;
  const request = (method, params, lastWords = '\n') =>
    new Promise((resolve) => {
      [tail, marker, arrived] = ['', lastWords, resolve];
      child.stdin.write(`${JSON.stringify({ id: id++, method, params })}\n`);
    });
  const close = () => {
    child.stdin.end();
    return closed;
  };
  return {
    pid,
    request,
    close,
    initialize: () => request('initialize', { clientInfo: { name: 'bench', version: '1' } }),
  };
}

async function timeStart(wrapper, env) {
  const spawnedAtMs = performance.now();
  const session = connect(wrapper, env);
  await session.initialize();
  const startMs = performance.now() - spawnedAtMs;
  await session.close();
  return { startMs };
}

async function timeTraffic(wrapper, env) {
  const session = connect(wrapper, env);
  await session.initialize();
  const tripsMs = await repeated(5000, () => timedMs(() => session.request('thread/loaded/list', {})));
  const floodMs = await timedMs(() => session.request('flood', { count: FLOOD_MESSAGES }, 'FLOOD-END'));
  const memoryMb = peakMb(session.pid);
  const largeMs = await timedMs(() => session.request('bulk', LARGE_FRAMES, 'FLOOD-END'));
  await session.close();
  return {
    tripUs: 1000 * median(tripsMs.slice(1000)),
    perSecond: (1000 * FLOOD_MESSAGES) / floodMs,
    memoryMb,
    largeMbPerSecond: (LARGE_FRAMES.count * LARGE_FRAMES.bytes) / largeMs / 1000,
  };
}

export async function tap() {
  const [collector, sink] = [await startCollector(), await startSink()];
  const env = { TURNSCOPE_HOME: collector.home, OTEL_EXPORTER_OTLP_ENDPOINT: sink.url };
  const wrappers = {
    ours: [process.execPath, built('turnscope'), 'wrap', '--'],
    pipe: peer('bare-pipe'),
    sdk: peer('sdk-wrapper'),
  };
  const each = (time) =>
    Object.fromEntries(Object.entries(wrappers).map(([name, wrapper]) => [name, () => time(wrapper, env)]));

  const started = await interleaved(15, each(timeStart));
  report('Tap: start to first reply', started.ours.startMs, 'ms', {
    against: 'pipe',
    baseline: started.pipe.startMs,
    atMost: 1.15,
  });
  const { ours, pipe, sdk } = await interleaved(7, each(timeTraffic));
  report('Tap: round trip, p50', ours.tripUs, 'us', { against: 'pipe', baseline: pipe.tripUs, atMost: 1.2 });
  report('Tap: messages in a flood', ours.perSecond, '/s', {
    against: 'SDK wrapper',
    baseline: sdk.perSecond,
    atLeast: 2,
  });
  report('Tap: peak memory in that flood', ours.memoryMb, 'MB', {
    against: 'pipe',
    baseline: pipe.memoryMb,
    atMost: 1.25,
  });
  report('Tap: frames of 1 MB', ours.largeMbPerSecond, 'MB/s', {
    against: 'SDK wrapper',
    baseline: sdk.largeMbPerSecond,
  });

  const idle = connect(wrappers.ours, env);
  await idle.initialize();
  await sleep(2000);
  report('Tap: idle', 100 * (await coreShare(idle.pid, () => sleep(IDLE_MS))), '% core', { atMost: 0.1 });
  await idle.close();
  sink.close();
  await collector.kill();
}

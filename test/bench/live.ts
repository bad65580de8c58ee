import { startCollector } from './collector.ts';
import { coreShare, peakMb, report } from './measure.ts';
import { openSessions, stream } from './streaming.ts';

export async function live() {
  const collector = await startCollector();
  const sessions = await openSessions(collector, 1000);
  const viewer = await fetch(`${collector.url}/api/live`, {
    headers: { authorization: `Bearer ${collector.readToken}` },
  });
  viewer.body.pipeTo(new WritableStream()).catch(() => {});
  await stream(collector, sessions, 5);
  const share = await coreShare(collector.pid, () => stream(collector, sessions, 20));
  report('1,000 live sessions and a viewer: collector CPU', 100 * share, '% core', { atMost: 50 });
  report('  its peak memory', peakMb(collector.pid), 'MB', { atMost: 300 });
  await collector.kill();
}

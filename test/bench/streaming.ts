// Many live sessions, each sending what a real tap does for 20 deltas a second: one batch a second.
import { setTimeout as sleep } from 'node:timers/promises';
import { sendAll } from './collector.ts';
import { workload } from './workload.ts';

export async function openSessions(collector, count) {
  const { session } = workload(2);
  const sessions = Array.from({ length: count }, () => session(Date.now() - 5000, 0.01));
  for (const tap of sessions) {
    tap.startTurn();
    for (let index = 0; index < 7; index++) tap.tool(index === 1);
    tap.startAnswer();
  }
  await sendAll(
    sessions.map((tap) => [tap.batch()]),
    collector.send,
  );
  return sessions;
}

export function stream(collector, sessions, seconds) {
  const startMs = Date.now();
  return Promise.all(
    sessions.map(async (tap, index) => {
      for (let second = 0; second < seconds; second++) {
        await sleep(startMs + 1000 * (second + index / sessions.length) - Date.now());
        tap.deltas(20, Date.now());
        await collector.send(tap.batch(Date.now()));
      }
    }),
  );
}

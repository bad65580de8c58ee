import { readFileSync } from 'node:fs';
import { EventQueue } from '../../collector/tap/event-queue.ts';
import { SessionTap } from '../../collector/tap/session-tap.ts';
import type { TapEvent } from '../../shared/events.ts';

type RecordingRecord =
  | { t: number; dir: 'c2s' | 's2c' | 'stderr'; line: string; conn?: string }
  | { t: number; dir: 'exit'; code: number | null; signal: string | null };

/** `name` is such as `0.177.4/plain-answer`. */
export function readRecording(name: string): RecordingRecord[] {
  const text = readFileSync(new URL(`../fixtures/recordings/${name}.jsonl`, import.meta.url), 'utf8');
  return text.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
}

/** Plays records through the tap's core on the recording's own clock. Ids are random unless `random` is given. */
export function eventsOf(
  records: RecordingRecord[],
  {
    startMs,
    random = Math.random,
    keepsContent = true,
  }: { startMs: number; random?: () => number; keepsContent?: boolean },
): TapEvent[] {
  const taken: TapEvent[][] = [];
  let nowMs = startMs;
  let dueAtMs = Infinity;
  const queue = new EventQueue(
    () => nowMs,
    (withinMs) => {
      dueAtMs = Math.min(dueAtMs, nowMs + withinMs);
    },
  );
  const onFault = (error: unknown): never => {
    throw error;
  };
  const tap = new SessionTap(queue, { random, keepsContent, onFault });
  for (const record of records) {
    nowMs = Math.max(nowMs, startMs + record.t);
    if (nowMs >= dueAtMs) {
      taken.push(queue.take());
      dueAtMs = Infinity;
    }
    if (record.dir === 'exit') {
      if (record.code === 0) queue.add({ type: 'eof', side: 'client' });
      tap.close({ exitCode: record.code ?? undefined, signal: record.signal ?? undefined });
    } else if (record.dir === 'c2s') tap.fromClient(Buffer.from(record.line));
    else if (record.dir === 's2c') tap.fromServer(Buffer.from(record.line));
    else tap.fromStderr(record.line);
  }
  // As the collector gets them: through JSON, which leaves out undefined fields.
  return JSON.parse(JSON.stringify([...taken.flat(), ...queue.take()]));
}

import { appendFileSync, renameSync, statSync } from 'node:fs';
import type { StateFolder } from '../home/state-folder.ts';

const MAX_LOG_BYTES = 256 * 1024;
const MAX_TROUBLES = 100;

export type TapLog = (trouble: string, error?: unknown) => void;

/** An error's message can quote the frame that caused it, so only its code, or its name and place, are kept. */
function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return '';
  const place = /\n\s+at .*?([\w.-]+:\d+):\d+\)?(\n|$)/.exec(error.stack?.replace(error.message, '') ?? '')?.[1];
  return `: ${(error as NodeJS.ErrnoException).code ?? `${error.name} at ${place}`}`;
}

/** Where the tap's troubles go, each once, since stdout and stderr belong to the session. */
export function createTapLog({ tapLogFile }: StateFolder): TapLog {
  const logged = new Set<string>();
  return (trouble, error) => {
    const text = trouble + causeOf(error);
    if (logged.has(text) || logged.size >= MAX_TROUBLES) return;
    logged.add(text);
    try {
      const bytes = statSync(tapLogFile, { throwIfNoEntry: false })?.size ?? 0;
      if (bytes > MAX_LOG_BYTES) renameSync(tapLogFile, `${tapLogFile}.old`);
      appendFileSync(tapLogFile, `${new Date().toISOString()} tap ${process.pid}: ${text}\n`, { mode: 0o600 });
    } catch {
      // There is nowhere else to say it.
    }
  };
}

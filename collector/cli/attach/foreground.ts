// What `proxy` and `watch` share: they are taps that run in a terminal until they are told to stop.
import type { TapHome } from '../../tap/tap-home.ts';
import { isCollectorRunning } from '../api-client.ts';
import { printLine } from '../terminal/print.ts';

export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => stopping.abort());
  return stopping.signal;
}

export function printWhereToLook({ folder, settings }: TapHome): void {
  printLine(
    settings.has('TURNSCOPE_URL') || isCollectorRunning(folder)
      ? 'To see the sessions: `turnscope open` or `turnscope status --watch`.'
      : 'No collector is running, so events wait on disk. To see them, start `turnscope serve`.',
  );
}

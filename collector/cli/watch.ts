import manifest from '../../package.json' with { type: 'json' };
import { formatAddress, parseAddress } from '../tap/socket/address.ts';
import { type WatchState, watchServer } from '../tap/socket/watch.ts';
import { openTapHome } from '../tap/tap-home.ts';
import { printWhereToLook, stopSignal } from './attach/foreground.ts';
import { printLine } from './terminal/print.ts';

/** The server is simply not there, as between two runs of Codex. */
const ABSENT = /^(ENOENT|ECONNREFUSED|ECONNRESET|the connection closed)$/;

function describe(state: WatchState, place: string): string {
  if (!state.isConnected) {
    return ABSENT.test(state.cause)
      ? `Waiting for Codex to listen on ${place}.`
      : `Cannot watch ${place} (${state.cause}), and will keep trying. Check --to.`;
  }
  const caveat = ' No other client had connected, so until it restarts Codex names turnscope as the originator.';
  return `Watching ${place}, status only.${state.isOriginator ? caveat : ''}`;
}

export async function watch(flags: { to: string }): Promise<void> {
  const home = openTapHome();
  const address = parseAddress('--to', flags.to);
  let lastLine: string | undefined;
  const onState = (state: WatchState): void => {
    const line = describe(state, formatAddress(address));
    if (line !== lastLine) printLine(line);
    lastLine = line;
  };
  printWhereToLook(home);
  await watchServer(home, { address, version: manifest.version, onState, signal: stopSignal() });
}

import { once } from 'node:events';
import { join } from 'node:path';
import { createStateFolder } from '../home/state-folder.ts';
import { formatAddress, parseAddress } from '../tap/socket/address.ts';
import { startProxy } from '../tap/socket/proxy.ts';
import { openTapHome } from '../tap/tap-home.ts';
import { printWhereToLook, stopSignal } from './attach/foreground.ts';
import { shellWord } from './attach/quoting.ts';
import { printError, printLine } from './terminal/print.ts';

const DEFAULT_TCP_ADDRESS = 'ws://127.0.0.1:7425';

export async function proxy(flags: { to: string; listen?: string }): Promise<void> {
  const home = openTapHome();
  const upstream = parseAddress('--to', flags.to);
  const needsOwnSocket = flags.listen === undefined && upstream.kind === 'unix';
  if (needsOwnSocket) createStateFolder(home.folder);
  const fallback = needsOwnSocket ? `unix://${join(home.folder.root, 'proxy.sock')}` : DEFAULT_TCP_ADDRESS;
  const listen = parseAddress('--listen', flags.listen ?? fallback);

  const stopped = once(stopSignal(), 'abort');
  const { address, stop } = await startProxy(home, { listen, upstream, onTrouble: printError });
  // A fault with one connection must not end the others.
  process.on('uncaughtException', (error) => home.log('unexpected error', error));
  printLine(`Listening on ${formatAddress(address)} for clients of ${formatAddress(upstream)}`);
  // Without --cd, a remote terminal UI works in the server's folder.
  printLine(`For the terminal UI: codex --remote ${shellWord(formatAddress(address))} --cd "$PWD"`);
  printWhereToLook(home);
  await stopped;
  await stop();
  process.exit();
}

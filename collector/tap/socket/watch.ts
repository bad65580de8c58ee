import { once } from 'node:events';
import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { openSession } from '../open-session.ts';
import type { TapHome } from '../tap-home.ts';
import { dialing, type SocketAddress } from './address.ts';
import { OBSERVER_NAME, Observer } from './observer.ts';

export type WatchState = { isConnected: true; isOriginator: boolean } | { isConnected: false; cause: string };
type WatchOptions = {
  address: SocketAddress;
  version: string;
  onState: (state: WatchState) => void;
  signal: AbortSignal;
};

const RETRY_MS = 1000;
/** Codex names its first client to the model provider as the originator, so whoever started it gets to be first. */
const HEAD_START_MS = 3000;

function headStartLeftMs(address: SocketAddress): number {
  const startedAtMs = address.kind === 'unix' ? statSync(address.path).mtimeMs : 0;
  return Math.min(Math.max(startedAtMs + HEAD_START_MS - Date.now(), 0), HEAD_START_MS);
}

/** One session, for as long as the connection lasts. Rejects if there is none to be had. */
async function watchConnection(home: TapHome, { address, version, onState, signal }: WatchOptions): Promise<void> {
  await sleep(headStartLeftMs(address), undefined, { signal });
  const { url, options } = dialing(address, '/');
  const socket = new WebSocket(url, options).on('error', () => {});
  try {
    await once(socket, 'open', { signal });
    const session = openSession(home, 'watch');
    const observer = new Observer(session, (message) => socket.send(JSON.stringify(message)));
    socket.on('message', (frame: Buffer) => observer.receive(frame));
    observer.introduce(version).then((userAgent) => {
      if (userAgent === undefined) return socket.terminate();
      onState({ isConnected: true, isOriginator: userAgent.startsWith(`${OBSERVER_NAME}/`) });
      return observer.readLoadedThreads();
    });
    await once(socket, 'close', { signal }).catch(() => {});
    socket.removeAllListeners('message');
    await session.close({});
  } finally {
    socket.terminate();
  }
}

/** Watches whichever app-server listens at the address, now or later, until the signal aborts. */
export async function watchServer(home: TapHome, options: WatchOptions): Promise<void> {
  const { onState, signal } = options;
  while (!signal.aborted) {
    const cause = await watchConnection(home, options).then(
      () => 'the connection closed',
      (error: NodeJS.ErrnoException) => error.code ?? error.message,
    );
    if (!signal.aborted) onState({ isConnected: false, cause });
    await sleep(RETRY_MS, undefined, { signal }).catch(() => {});
  }
}

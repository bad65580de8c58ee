import type { Duplex } from 'node:stream';
import type { WebSocket } from 'ws';
import { LIMITS } from '../../../shared/limits.ts';
import type { OpenSession } from '../open-session.ts';
import type { Side } from '../session-tap.ts';
import { ClientPace } from './client-pace.ts';

/** One end of the relay, and the stream that carries it. */
export type Peer = { socket: WebSocket; stream: Duplex };

/** Codex hangs up on a frame of over 16 MiB, so its clients send longer messages in fragments, and so must we. */
const FRAGMENT_BYTES = 8 * 1024 * 1024;
/** Codes that stand for the lack of one, and may not be sent. */
const NO_CODE_GIVEN = 1005;
const NO_CLOSE_FRAME = 1006;

/** Relays one connection through its tap. Resolves once the session's last event has been shipped or spooled. */
export function relaySockets(client: Peer, server: Peer, { tap, queue, close }: OpenSession): Promise<void> {
  const pace = new ClientPace(queue);
  let hasEnded = false;

  function isReadable(side: Side, message: Buffer, isBinary: boolean): boolean {
    if (isBinary) queue.count({ type: 'anomaly', detail: `the ${side} sent a binary message`, count: 1 });
    else if (message.length > LIMITS.frameBytes) tap.oversizeFrame(side);
    else return true;
    return false;
  }

  client.socket.on('message', (message: Buffer, isBinary) => {
    if (hasEnded) return;
    const traced = isReadable('client', message, isBinary) ? tap.fromClient(message) : message;
    sendInFragments(server.socket, traced, isBinary);
  });
  server.socket.on('message', (message: Buffer, isBinary) => {
    if (hasEnded) return;
    client.socket.send(message, { binary: isBinary });
    if (isReadable('server', message, isBinary)) tap.fromServer(message);
  });
  couple(client, server, () => {});
  couple(server, client, (isBlocked) => hasEnded || pace.setBlocked(isBlocked));

  return new Promise((resolve) => {
    const end = (side: Side): void => {
      if (hasEnded) return;
      hasEnded = true;
      pace.finish();
      queue.add({ type: 'eof', side });
      resolve(close({}));
    };
    client.socket.on('close', () => end('client'));
    server.socket.on('close', () => end('server'));
  });
}

function sendInFragments(socket: WebSocket, message: Buffer, binary: boolean): void {
  let start = 0;
  do {
    const end = start + FRAGMENT_BYTES;
    socket.send(message.subarray(start, end), { binary, fin: end >= message.length });
    start = end;
  } while (start < message.length);
}

/** Passes on all but the messages: pings, the close, and backpressure, so that nothing piles up in between. */
function couple(from: Peer, to: Peer, onBlocked: (isBlocked: boolean) => void): void {
  from.socket.on('ping', (data) => to.socket.ping(data)).on('pong', (data) => to.socket.pong(data));
  for (const event of ['message', 'ping', 'pong']) {
    from.socket.on(event, () => {
      if (!to.stream.writableNeedDrain || from.socket.isPaused) return;
      from.socket.pause();
      onBlocked(true);
    });
  }
  to.stream.on('drain', () => {
    if (!from.socket.isPaused) return;
    from.socket.resume();
    onBlocked(false);
  });
  // A `close` follows every error.
  from.socket.on('error', () => {});
  from.socket.on('close', (code, reason) => {
    to.socket.resume();
    if (code === NO_CLOSE_FRAME) to.stream.end(() => to.stream.destroy());
    else to.socket.close(code === NO_CODE_GIVEN ? undefined : code, reason);
  });
}

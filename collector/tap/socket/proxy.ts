// Each client's handshake is answered only once Codex has answered ours, so that Codex alone decides who gets in.
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
  STATUS_CODES,
} from 'node:http';
import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import { WebSocket, WebSocketServer } from 'ws';
import { openSession } from '../open-session.ts';
import type { TapHome } from '../tap-home.ts';
import { dialing, formatAddress, type SocketAddress } from './address.ts';
import { checkListenAddress, listenAt } from './listener.ts';
import { type Peer, relaySockets } from './socket-relay.ts';

type ProxyOptions = { listen: SocketAddress; upstream: SocketAddress; onTrouble: (trouble: string) => void };
type Proxy = { address: SocketAddress; stop: () => Promise<void> };

/** These concern one hop only. With Codex's compression header, the tap could not read what follows. */
const OWN_HOP =
  /^(host|connection|upgrade|keep-alive|te|expect|transfer-encoding|content-length|sec-websocket-.*|x-codex-app-server-compression)$/;
const HEALTH_PATHS = ['/readyz', '/healthz'];
/** Pings and faulty text are for the two ends to judge. */
const TRANSPARENT = { autoPong: false, skipUTF8Validation: true };

const passedOn = (headers: IncomingHttpHeaders): [string, string][] =>
  Object.entries(headers).flatMap(([name, value]) => (OWN_HOP.test(name) ? [] : [[name, `${value}`]]));

function refuse(stream: Duplex, status: number, reason: string): void {
  const head = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nconnection: close\r\ncontent-type: text/plain`;
  stream.end(`${head}\r\ncontent-length: ${Buffer.byteLength(reason)}\r\n\r\n${reason}`, () => stream.destroy());
}

/** Answers a handshake as Codex answered ours, whose headers tell clients its limits. */
function answering(reply: IncomingMessage, protocol: string): WebSocketServer {
  const server = new WebSocketServer({ ...TRANSPARENT, noServer: true, handleProtocols: () => protocol || false });
  return server.on('headers', (lines) => lines.push(...passedOn(reply.headers).map((header) => header.join(': '))));
}

export async function startProxy(home: TapHome, { listen, upstream, onTrouble }: ProxyOptions): Promise<Proxy> {
  checkListenAddress(listen, upstream);
  const relays = new Map<WebSocket, Promise<void>>();
  // Any web page can try a port on loopback, and only browsers are sure to send an Origin.
  const isFromBrowser = ({ headers }: IncomingMessage): boolean => listen.kind === 'tcp' && 'origin' in headers;

  function relay(client: Peer, server: Peer): void {
    const ended = relaySockets(client, server, openSession(home, 'socket'));
    relays.set(client.socket, ended);
    ended.then(() => relays.delete(client.socket));
  }

  function dial(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const { url, options } = dialing(upstream, request.url?.startsWith('/') ? request.url : '/');
    const protocols = request.headers['sec-websocket-protocol']?.split(/\s*,\s*/);
    const headers = Object.fromEntries(passedOn(request.headers));
    const socket = new WebSocket(url, protocols, { ...options, ...TRANSPARENT, headers });
    let isRelayed = false;
    stream.on('close', () => isRelayed || socket.terminate());
    socket.on('upgrade', (reply) =>
      socket.on('open', () =>
        answering(reply, socket.protocol).handleUpgrade(request, stream, head, (clientSocket) => {
          isRelayed = true;
          relay({ socket: clientSocket, stream }, { socket, stream: reply.socket });
        }),
      ),
    );
    socket.on('unexpected-response', async (_, reply) =>
      refuse(stream, reply.statusCode ?? 502, await text(reply).catch(() => '')),
    );
    socket.on('error', (error: NodeJS.ErrnoException) => {
      if (isRelayed || !stream.writable) return;
      const trouble = `No app-server answers at ${formatAddress(upstream)} (${error.code ?? error.message}). Start it, or check --to.`;
      onTrouble(trouble);
      refuse(stream, 502, trouble);
    });
  }

  async function probeHealth(request: IncomingMessage, response: ServerResponse): Promise<void> {
    let status = isFromBrowser(request) ? 403 : 426;
    if (status !== 403 && upstream.kind === 'tcp' && HEALTH_PATHS.includes(request.url ?? '')) {
      const url = upstream.url.origin.replace(/^ws/, 'http') + request.url;
      status = (await fetch(url, { method: 'HEAD', redirect: 'manual' }).catch(() => null))?.status ?? 502;
    }
    response.writeHead(status).end();
  }

  const listener = createServer(probeHealth).on('upgrade', (request, stream, head) => {
    stream.on('error', () => {});
    try {
      if (isFromBrowser(request))
        refuse(stream, 403, 'Requests with an Origin header are refused, as Codex refuses them.');
      else dial(request, stream, head);
    } catch {
      refuse(stream, 400, 'This is not a valid WebSocket handshake.');
    }
  });
  return {
    address: await listenAt(listener, listen),
    async stop() {
      listener.close();
      for (const socket of relays.keys()) socket.terminate();
      await Promise.all(relays.values());
    },
  };
}

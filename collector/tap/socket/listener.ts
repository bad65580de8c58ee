// Where the proxy listens: never anywhere that is more open than the server behind it.
import { once } from 'node:events';
import { lstatSync, rmSync } from 'node:fs';
import type { Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { UserError } from '../../../shared/user-error.ts';
import { formatAddress, type SocketAddress, shortPathOf } from './address.ts';

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;
/** macOS has the lowest limit. Node would cut a longer path short without a word. */
const MAX_SOCKET_PATH_BYTES = 103;

function isSamePlace(a: SocketAddress, b: SocketAddress): boolean {
  if (a.kind === 'unix' && b.kind === 'unix') return shortPathOf(a.path) === shortPathOf(b.path);
  return a.kind === 'tcp' && b.kind === 'tcp' && LOOPBACK.test(b.url.hostname) && a.url.port === b.url.port;
}

export function checkListenAddress(listen: SocketAddress, upstream: SocketAddress): void {
  if (isSamePlace(listen, upstream)) throw new UserError('--listen and --to are the same place. Change one of them.');
  if (listen.kind === 'unix') {
    if (Buffer.byteLength(listen.path) <= MAX_SOCKET_PATH_BYTES) return;
    throw new UserError(
      `${listen.path} is too long for a socket. Give --listen a path of up to ${MAX_SOCKET_PATH_BYTES} bytes.`,
    );
  }
  if (upstream.kind === 'unix') {
    throw new UserError(
      'Only you can use a Unix socket of Codex, but every user of this machine could use a TCP port in front of it. Give --listen unix://PATH.',
    );
  }
  if (!LOOPBACK.test(listen.url.hostname) || listen.url.protocol !== 'ws:') {
    throw new UserError(
      'The proxy listens on loopback only, with no TLS. Give --listen ws://127.0.0.1:PORT, and reach it from elsewhere through an SSH tunnel.',
    );
  }
}

/** A proxy that was killed leaves its socket behind. */
async function removeIfStale(path: string): Promise<void> {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSocket()) return;
  const probe = connect(path);
  const refusal = await once(probe, 'connect').catch((error) => error.code);
  probe.destroy();
  if (refusal === 'ECONNREFUSED') rmSync(path);
}

async function bind(server: Server, address: SocketAddress): Promise<SocketAddress> {
  if (address.kind === 'unix') {
    await removeIfStale(address.path);
    // With a chmod afterwards, the socket would be open to others for a moment.
    const umask = process.umask(0o177);
    await once(server.listen(address.path), 'listening').finally(() => process.umask(umask));
    return address;
  }
  const url = new URL(address.url);
  await once(server.listen(Number(url.port || 80), url.hostname.replace(/[[\]]/g, '')), 'listening');
  url.port = `${(server.address() as AddressInfo).port}`;
  return { kind: 'tcp', url };
}

/** Gives the address with the port that was picked. */
export function listenAt(server: Server, address: SocketAddress): Promise<SocketAddress> {
  return bind(server, address).catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'it is in use' : code;
    throw new UserError(`Cannot listen on ${formatAddress(address)}: ${cause}. Choose another address with --listen.`);
  });
}

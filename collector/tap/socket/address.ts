import { realpathSync } from 'node:fs';
import { connect } from 'node:net';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import type { ClientOptions } from 'ws';
import { UserError } from '../../../shared/user-error.ts';

export type SocketAddress = { kind: 'unix'; path: string } | { kind: 'tcp'; url: URL };

const FORMS = 'Give ws://HOST:PORT, unix://PATH, or unix:// for the socket of the Codex daemon.';

export const findCodexHome = (): string => resolve(process.env.CODEX_HOME || join(homedir(), '.codex'));

/** Reads the forms that Codex's own `--listen` and `--remote` take. */
export function parseAddress(flag: string, typed: string): SocketAddress {
  const text = typed.trim();
  const path = /^unix:\/\/(.*)$/is.exec(text)?.[1];
  if (path !== undefined) {
    // A shell leaves a tilde alone in the middle of a word.
    const given = path.replace(/^~(?=\/)/, homedir);
    return {
      kind: 'unix',
      path: resolve(given || join(findCodexHome(), 'app-server-control', 'app-server-control.sock')),
    };
  }
  if (/[@?]/.test(text)) {
    throw new UserError(`${flag} cannot hold a user, a password or a query. Each client brings its own credentials.`);
  }
  if (!/^wss?:\/\//i.test(text) || !URL.canParse(text)) throw new UserError(`${flag} cannot be "${text}". ${FORMS}`);
  return { kind: 'tcp', url: new URL(text) };
}

export function formatAddress(address: SocketAddress): string {
  return address.kind === 'unix'
    ? `unix://${address.path}`
    : address.url.origin + address.url.pathname.replace(/\/$/, '');
}

/** A long socket path does not fit in a system call, which is why Codex links its own to a short one. */
export function shortPathOf(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** The arguments of `new WebSocket` for a listening app-server. `resource` starts with a slash. */
export function dialing(address: SocketAddress, resource: string): { url: string; options: ClientOptions } {
  // Codex 0.141 hangs up when it is offered compression, and no message of Codex's is too long to pass on.
  const options = { perMessageDeflate: false, maxPayload: 0, handshakeTimeout: 10_000 };
  if (address.kind === 'tcp') {
    return { url: address.url.pathname === '/' ? address.url.origin + resource : address.url.href, options };
  }
  return {
    url: `ws://localhost${resource}`,
    options: { ...options, createConnection: () => connect(shortPathOf(address.path)) },
  };
}

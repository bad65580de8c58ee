// The real Codex on a socket, the built proxy in front of it, and clients for both.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { type ClientOptions, WebSocket } from 'ws';
import { dialing, parseAddress } from '../../collector/tap/socket/address.ts';
import { driveTurns } from '../support/codex-session.ts';
import { throwawayFolder } from '../support/folders.ts';
import { codexPath, turnscopeCommand } from '../support/paths.ts';
import { type Env, startProcess } from '../support/processes.ts';
import { RpcClient } from '../support/rpc-client.ts';
import { until } from '../support/until.ts';
import type { Workspace } from '../support/workspace.ts';

export const freeAddress = (transport: string) =>
  transport === 'ws' ? 'ws://127.0.0.1:0' : `unix://${join(throwawayFolder(), 'a.sock')}`;

const daemonAddress = ({ codexHome }: Workspace) =>
  `unix://${join(codexHome, 'app-server-control', 'app-server-control.sock')}`;

export async function listenCodex(workspace: Workspace, listen: string, { args = [], env = {} } = {}) {
  const server = startProcess([codexPath(), 'app-server', '--listen', listen, ...args], {
    cwd: workspace.project,
    env: { ...workspace.env, ...env },
  });
  const given = listen === 'unix://' ? daemonAddress(workspace) : listen;
  const address = await until(() =>
    given.startsWith('ws')
      ? server.output.stderr.match(/ws:\/\/127\.0\.0\.1:\d+/)?.[0]
      : existsSync(given.slice('unix://'.length)) && given,
  );
  return { ...server, address };
}

export async function startProxy(env: Env, to: string, listen?: string) {
  const proxy = startProcess(turnscopeCommand('proxy', '--to', to, ...(listen ? ['--listen', listen] : [])), { env });
  const [, address] = await proxy.printed(/Listening on (\S+)/);
  return { ...proxy, address };
}

/** Rejects with the HTTP status when the handshake is refused. */
export async function openSocket(address: string, options?: ClientOptions) {
  const dial = dialing(parseAddress('address', address), '/');
  const socket = new WebSocket(dial.url, { ...dial.options, ...options });
  onTestFinished(() => socket.terminate());
  const closed = new Promise((resolve) => socket.on('close', resolve).on('error', () => {}));
  const [[{ headers }]] = await Promise.all([once(socket, 'upgrade'), once(socket, 'open')]);
  return { socket, closed, headers };
}

export async function connectClient(workspace: Workspace, address: string, options?: ClientOptions) {
  const { socket, closed } = await openSocket(address, options);
  const client = new RpcClient((frame) => socket.send(frame));
  socket.on('message', (frame) => client.receive(`${frame}`)).on('close', () => client.end('the socket closed'));
  await client.initialize();
  return { client, socket, closed, ...driveTurns(client, workspace) };
}

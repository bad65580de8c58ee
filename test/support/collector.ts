// The built collector and commands, run as a user runs them.
import { join } from 'node:path';
import { type CollectorFile, readCollectorFile } from '../../collector/home/collector-address.ts';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import type { Board, TurnDetail, TurnPage } from '../../shared/api.ts';
import type { Batch } from '../../shared/events.ts';
import { throwawayFolder } from './folders.ts';
import { turnscopeCommand } from './paths.ts';
import { type Env, runProcess, startProcess } from './processes.ts';
import { until } from './until.ts';

/** A state folder that does not exist yet, as on a first run. */
export const throwawayHome = () => join(throwawayFolder(), 'state');

/** Runs one command to its end. Gives `{ code, signal, stdout, stderr }`. */
export const runTurnscope = (args: string[], env: Env = {}) =>
  runProcess(turnscopeCommand(...args), { env: { TURNSCOPE_HOME: throwawayHome(), ...env } });

/** `args` go after `serve --port N`. */
type ServeOptions = { args?: string[]; env?: Env };

async function serve(home: string, port: string, { args = [], env }: ServeOptions) {
  const server = startProcess(turnscopeCommand('serve', '--port', port, ...args), {
    env: { TURNSCOPE_HOME: home, ...env },
  });
  await server.printed(/#token=/);
  const file: CollectorFile = await until(() => readCollectorFile(stateFolderAt(home)));
  return { ...server, file };
}

/** Starts `turnscope serve` on a free port. It is killed, and its folder removed, when the test ends. */
export async function startCollector({ home = throwawayHome(), ...options }: ServeOptions & { home?: string } = {}) {
  let server = await serve(home, '0', options);
  const { url, readToken, sendToken } = server.file;

  /** Any request, whatever its status. A `body` makes it a POST of JSON. */
  const request = (path: string, body?: unknown, token = readToken) =>
    fetch(url + path, {
      method: body === undefined ? 'GET' : 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify(body),
    });

  /** Like `request`, but gives the parsed answer and throws on an error status. */
  async function api<Answer>(path: string, body?: unknown, token?: string): Promise<Answer> {
    const response = await request(path, body, token);
    const text = await response.text();
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${text}`);
    return text && JSON.parse(text);
  }

  function kill(signal: NodeJS.Signals = 'SIGKILL') {
    server.child.kill(signal);
    return server.exited;
  }

  return {
    home,
    url,
    readToken,
    sendToken,
    signInUrl: `${url}/#token=${readToken}`,
    /** Points a tap or a command at this collector. */
    env: { TURNSCOPE_HOME: home },
    /** The current process: `child`, `exited` and `output`. */
    get process() {
      return server;
    },
    request,
    api,
    board: () => api<Board>('/api/now'),
    turns: async (query = '') => (await api<TurnPage>(`/api/turns?${query}`)).turns,
    turnDetail: (id: string) => api<TurnDetail>(`/api/turns/${encodeURIComponent(id)}`),
    async send(...batches: Batch[]) {
      for (const batch of batches) await api('/v1/events', batch, sendToken);
    },
    /** Returns once the spool is drained and the export has had its try. */
    flush: () => api('/v1/flush', {}, sendToken),
    cli: (...args: string[]) => runTurnscope(args, { TURNSCOPE_HOME: home }),
    kill,
    /** Kills it if it still runs, and starts it again on the same folder and port. */
    async restart(changes: ServeOptions = {}) {
      await kill();
      server = await serve(home, new URL(url).port, { ...options, ...changes });
    },
  };
}

export type Collector = Awaited<ReturnType<typeof startCollector>>;

// The collector's API for commands. It uses node:http because loading fetch takes longer than a whole command.

import type { IncomingMessage } from 'node:http';
import { isHttpUrl } from '../../shared/http-url.ts';
import { UserError } from '../../shared/user-error.ts';
import { type CollectorAddress, findCollector, readCollectorFile } from '../home/collector-address.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder, type StateFolder } from '../home/state-folder.ts';
import { isOurProcessAlive } from '../tap/processes.ts';

const READ_TIMEOUT_MS = 10_000;
/** Forgetting a large store takes a while. */
const WRITE_TIMEOUT_MS = 10 * 60_000;

export class NoCollectorError extends UserError {}

export class ApiError extends UserError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export type Query = Record<string, string | number | undefined>;

export type Api = CollectorAddress & {
  /** Found through `collector.json`, not `TURNSCOPE_URL`. */
  isLocal: boolean;
  get<Answer>(path: string, query?: Query): Promise<Answer>;
  post<Answer>(path: string, body?: object): Promise<Answer>;
};

/** A collector that was killed leaves its file behind, and its port may be another program's by now. */
export function isCollectorRunning(folder: StateFolder): boolean {
  const file = readCollectorFile(folder);
  return file !== null && isOurProcessAlive(file.pid);
}

export function connect(folder: StateFolder = findStateFolder(), token: 'readToken' | 'sendToken' = 'readToken'): Api {
  const settings = readSettings(folder);
  const isLocal = !settings.has('TURNSCOPE_URL');
  const address = findCollector(folder, settings, token);
  if (!address || (isLocal && !isCollectorRunning(folder))) {
    throw new NoCollectorError(
      `No collector is running for ${folder.root}. Start one with \`turnscope serve\`, or set TURNSCOPE_URL and TURNSCOPE_TOKEN to reach another.`,
    );
  }
  if (!isHttpUrl(address.url)) {
    throw new UserError('TURNSCOPE_URL is not a web address. Give one such as http://127.0.0.1:7420.');
  }
  const { origin, search, hash } = new URL(address.url);
  if (search || hash) {
    throw new UserError(`TURNSCOPE_URL holds more than an address. Give ${origin}, and any token in TURNSCOPE_TOKEN.`);
  }
  if (/[^ -~]/.test(address.token)) {
    throw new UserError('TURNSCOPE_TOKEN holds a character that no token has. Copy it again from collector.json.');
  }
  const restart = 'Restart it with `turnscope serve`.';

  async function call<Answer>(path: string, body?: object): Promise<Answer> {
    const { status, answer } = await exchange(address as CollectorAddress, path, body).catch((error) => {
      const advice = isLocal ? restart : 'Check TURNSCOPE_URL, and that the collector runs.';
      throw new NoCollectorError(`No collector answers at ${origin} (${error.code ?? error.message}). ${advice}`);
    });
    if (status === 401) {
      const advice = isLocal ? restart : `Set TURNSCOPE_TOKEN to the ${token} in its collector.json.`;
      throw new ApiError(status, `The collector at ${origin} refused the token. ${advice}`);
    }
    if (status < 300 && answer !== undefined) return answer as Answer;
    const reason = (answer as { error?: unknown } | undefined)?.error;
    if (typeof reason === 'string') throw new ApiError(status, reason);
    throw new NoCollectorError(
      `${origin} answered with HTTP ${status}, but not as a collector does. ${isLocal ? restart : 'Check TURNSCOPE_URL.'}`,
    );
  }

  return {
    ...address,
    isLocal,
    get: (path, query = {}) => call(`${path}${searchOf(query)}`),
    post: (path, body = {}) => call(path, body),
  };
}

function searchOf(query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, `${value}`]]));
  return given.length ? `?${new URLSearchParams(given)}` : '';
}

/** `answer` is null for a reply with no content, and undefined for one that is not JSON. */
async function exchange(
  { url, token }: CollectorAddress,
  path: string,
  body?: object,
): Promise<{ status: number; answer: unknown }> {
  // An import would read every export, and from Node 22 on one of them loads fetch.
  const { request } = /^https:/i.test(url)
    ? process.getBuiltinModule('node:https')
    : process.getBuiltinModule('node:http');
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request(url + path, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
      timeout: body ? WRITE_TIMEOUT_MS : READ_TIMEOUT_MS,
      agent: false,
    });
    outgoing.on('timeout', () => outgoing.destroy(new Error('timed out')));
    outgoing.on('response', resolve).on('error', reject).end(JSON.stringify(body));
  });
  const status = response.statusCode ?? 0;
  const json = (await response.setEncoding('utf8').toArray()).join('');
  try {
    return { status, answer: body && !json ? null : JSON.parse(json) };
  } catch {
    return { status, answer: undefined };
  }
}

// Follows thread status over a connection of our own. It only ever asks: the first reply to a server request wins,
// even an error, and a subscriber keeps a thread loaded and makes Codex ignore other clients' overrides.
import type { OpenSession } from '../open-session.ts';
import { readServer } from '../requests.ts';
import { fieldsOf, isObject, nameOf, textOf } from '../wire-values.ts';

export const OBSERVER_NAME = 'turnscope';

const STATUS_CHANGED = 'thread/status/changed';
const THREAD_STARTED = 'thread/started';

export class Observer {
  readonly #session: OpenSession;
  readonly #send: (message: object) => void;
  readonly #openCalls = new Map<unknown, (result: unknown) => void>();
  readonly #described = new Set<string>();
  /** Threads whose status came unasked, which makes that in a reply the older one. */
  readonly #announced = new Set<string>();
  #lastId = 0;

  constructor(session: OpenSession, send: (message: object) => void) {
    this.#session = session;
    this.#send = send;
  }

  /** Gives Codex's User-Agent, or nothing if Codex refused us. */
  async introduce(version: string): Promise<string | undefined> {
    const { queue } = this.#session;
    queue.add({ type: 'client', name: OBSERVER_NAME, version, experimentalApi: false, optOuts: [], unseen: [] });
    const result = await this.#call('initialize', { clientInfo: { name: OBSERVER_NAME, version } });
    if (!result) return undefined;
    queue.add(readServer(result));
    this.#send({ method: 'initialized' });
    return textOf(fieldsOf<'InitializeResponse'>(result).userAgent) ?? '';
  }

  /** One at a time, since a burst of requests would overload the server for its real clients. */
  async readLoadedThreads(): Promise<void> {
    const { data } = fieldsOf<'ThreadLoadedListResponse'>(await this.#call('thread/loaded/list', {}));
    for (const threadId of Array.isArray(data) ? data : []) await this.#read(threadId);
  }

  receive(frame: Buffer): void {
    const { id, method, params, result } = parsed(frame);
    if (method === undefined) {
      this.#openCalls.get(id)?.(result);
      this.#openCalls.delete(id);
    } else if (method === THREAD_STARTED) {
      this.#describe(fieldsOf<'ThreadStartedNotification'>(params).thread);
    } else {
      const threadId = nameOf(fieldsOf<'ThreadStatusChangedNotification'>(params).threadId);
      if (threadId) this.#onThreadNews(threadId, method, params);
    }
  }

  #onThreadNews(threadId: string, method: unknown, params: unknown): void {
    switch (method) {
      case STATUS_CHANGED:
        // A thread that was resumed is never announced as started.
        if (!this.#described.has(threadId) && !this.#announced.has(threadId)) this.#read(threadId);
        this.#announced.add(threadId);
        this.#report(method, params);
        break;
      case 'thread/name/updated':
        // Until it is described it may be ephemeral, and then its name must not be kept.
        if (this.#described.has(threadId)) this.#report(method, params);
        break;
      case 'thread/closed':
        this.#described.delete(threadId);
        this.#announced.delete(threadId);
        this.#report(method, params);
        break;
      case 'turn/started':
        // Codex subscribes every connection to a new sub-agent's thread, unasked.
        this.#call('thread/unsubscribe', { threadId });
    }
  }

  async #read(threadId: string): Promise<void> {
    this.#describe(fieldsOf<'ThreadReadResponse'>(await this.#call('thread/read', { threadId })).thread);
  }

  #describe(thread: unknown): void {
    const { id, status } = fieldsOf<'Thread'>(thread);
    const threadId = nameOf(id);
    if (!threadId) return;
    this.#described.add(threadId);
    this.#report(THREAD_STARTED, { thread });
    if (!this.#announced.has(threadId)) this.#report(STATUS_CHANGED, { threadId, status });
  }

  /** Through the tap, so that the same fields are read and the same privacy holds as on any other connection. */
  #report(method: string, params: unknown): void {
    this.#session.tap.fromServer(Buffer.from(JSON.stringify({ method, params })));
  }

  /** Gives nothing for an error. */
  #call(method: string, params: object): Promise<unknown> {
    const id = ++this.#lastId;
    this.#send({ id, method, params });
    return new Promise((resolve) => this.#openCalls.set(id, resolve));
  }
}

function parsed(frame: Buffer): Record<string, unknown> {
  try {
    const message: unknown = JSON.parse(frame.toString());
    return isObject(message) ? message : {};
  } catch {
    return {};
  }
}

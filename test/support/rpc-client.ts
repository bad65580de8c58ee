import { EventEmitter, once } from 'node:events';

// biome-ignore lint/suspicious/noExplicitAny: tests read Codex's JSON as it comes.
type Json = any;
type Message = { id?: number | string; method?: string; params?: Json; result?: Json; error?: Json };

const PATIENCE_MS = 45_000;

/** The client's side of an app-server connection, on any transport: pass each incoming frame to `receive`. */
export class RpcClient {
  /** Everything the server has sent, in order. */
  readonly received: Message[] = [];
  readonly #unclaimed: Message[] = [];
  readonly #changes = new EventEmitter().setMaxListeners(0);
  readonly #write: (frame: string) => void;
  #endReason: string | undefined;
  #nextId = 0;

  constructor(write: (frame: string) => void) {
    this.#write = write;
  }

  receive(frame: string) {
    const message = JSON.parse(frame);
    this.received.push(message);
    this.#unclaimed.push(message);
    this.#changes.emit('change');
  }

  /** Fails whatever still waits for a message. */
  end(reason: string) {
    this.#endReason = reason;
    this.#changes.emit('change');
  }

  /** A string goes out as it is. */
  send(message: object | string) {
    this.#write(typeof message === 'string' ? message : JSON.stringify(message));
  }

  /** The next notification or server request with this method whose params match. */
  next(method: string, matches: (params: Json) => boolean = () => true) {
    return this.#claim(method, (message) => message.method === method && matches(message.params));
  }

  /** Sends a request and gives the whole response. `extra` adds top-level keys, such as `trace`. */
  exchange(method: string, params: object = {}, extra?: object) {
    const id = this.#nextId++;
    this.send({ id, method, params, ...extra });
    return this.#claim(`the response to ${method}`, (message) => !message.method && message.id === id);
  }

  /** Like `exchange`, but gives the result and throws an error response. */
  async request(method: string, params?: object, extra?: object) {
    const { result, error } = await this.exchange(method, params, extra);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async initialize(capabilities?: object) {
    const clientInfo = { name: 'test_client', version: '1.0.0' };
    const result = await this.request('initialize', { clientInfo, capabilities });
    this.send({ method: 'initialized' });
    return result;
  }

  async #claim(what: string, matches: (message: Message) => boolean): Promise<Message> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    for (;;) {
      const index = this.#unclaimed.findIndex(matches);
      if (index >= 0) return this.#unclaimed.splice(index, 1)[0] as Message;
      if (this.#endReason || signal.aborted) throw new Error(`Never got ${what}: ${this.#endReason ?? 'timed out'}`);
      await once(this.#changes, 'change', { signal }).catch(() => {});
    }
  }
}

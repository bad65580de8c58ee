import type { Agent } from 'node:http';
import type { Acknowledgement, Delivery } from '../../shared/delivery.ts';
import { type CollectorAddress, findCollector, readCollectorFile } from '../home/collector-address.ts';
import type { Settings } from '../home/settings.ts';
import type { StateFolder } from '../home/state-folder.ts';
import { isOurProcessAlive } from './processes.ts';
import type { TapLog } from './tap-log.ts';

const TIMEOUT_MS = 10_000;
const MAX_REPLY_CHARS = 4096;
const REFUSED_FOR_GOOD = [400, 413, 422];

/** Posts batches to whichever collector is there now. */
export class CollectorLink {
  /** Set when the collector is not the one that owns our state folder. */
  readonly remoteUrl: string | undefined;
  readonly #folder: StateFolder;
  readonly #log: TapLog;
  #address: (CollectorAddress & { pid?: number }) | null;
  #agent: Agent | undefined;

  constructor(folder: StateFolder, settings: Settings, log: TapLog) {
    this.#folder = folder;
    this.#log = log;
    this.#address = settings.has('TURNSCOPE_URL') ? findCollector(folder, settings, 'sendToken') : null;
    this.remoteUrl = this.#address?.url;
  }

  /** Resolves to whether the batch is done with: taken, or refused for good. Never rejects. */
  async deliver(batchJson: string, sequence: number, delivery: Delivery): Promise<boolean> {
    try {
      const address = this.#currentAddress();
      if (!address) return false;
      const { status, body } = await this.#post(address, batchJson, delivery);
      if (status === 200 && (JSON.parse(body) as Acknowledgement).sequence >= sequence) return true;
      const isForGood = REFUSED_FOR_GOOD.includes(status);
      this.#log(`the collector answered ${status}, so ${isForGood ? 'a batch was dropped' : 'events are being kept'}`);
      if (isForGood) return true;
    } catch (error) {
      this.#log('cannot deliver to the collector', error);
    }
    if (!this.remoteUrl) this.#address = null;
    return false;
  }

  close(): void {
    this.#agent?.destroy();
  }

  /** A collector that was killed leaves its file behind, and its port to any program that wants it. */
  #currentAddress(): CollectorAddress | null {
    if (this.remoteUrl) return this.#address;
    if (!this.#address) {
      const file = readCollectorFile(this.#folder);
      this.#address = file && { url: file.url, token: file.sendToken, pid: file.pid };
    }
    if (!isOurProcessAlive(this.#address?.pid ?? Number.NaN)) this.#address = null;
    return this.#address;
  }

  #post({ url, token }: CollectorAddress, json: string, delivery: Delivery): Promise<{ status: number; body: string }> {
    // Loaded on first use, once the server is starting. `fetch` is far heavier to load and to keep.
    const http = /^https:/i.test(url) ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http');
    this.#agent ??= new http.Agent({ keepAlive: true });
    const query = `sentAtMs=${delivery.sentAtMs}${delivery.behind ? '&behind=true' : ''}`;
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    return new Promise((resolve, reject) => {
      const request = http.request(`${url}/v1/events?${query}`, { method: 'POST', agent: this.#agent, headers });
      const giveUp = (): unknown => request.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' }));
      const timer = setTimeout(giveUp, TIMEOUT_MS).unref();
      request.on('error', reject).on('close', () => clearTimeout(timer));
      request.on('response', (response) => {
        let body = '';
        response.setEncoding('utf8').on('error', reject);
        response.on('data', (text) => {
          body += text;
          if (body.length > MAX_REPLY_CHARS) response.destroy();
        });
        response.on('close', () => resolve({ status: response.statusCode ?? 0, body }));
      });
      request.end(json);
    });
  }
}

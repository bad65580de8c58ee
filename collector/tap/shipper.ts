import { HEARTBEAT_MS } from '../../shared/delivery.ts';
import type { Batch, SessionInfo, TapEvent } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { Settings } from '../home/settings.ts';
import type { StateFolder } from '../home/state-folder.ts';
import { Backlog } from './backlog.ts';
import { createClock } from './clock.ts';
import { CollectorLink } from './collector-link.ts';
import { EventQueue } from './event-queue.ts';
import { destinationFolder, drainDestination } from './spool.ts';
import type { TapLog } from './tap-log.ts';

/** At three bytes each, still well within `LIMITS.bodyBytes`. */
const MAX_BATCH_CHARS = 2 * 1024 * 1024;
/** How long events stay in memory alone while the collector is slow or away. */
const SPILL_MS = 250;
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 2000;
/** Launchers kill the tap two seconds after closing its stdin, and Codex takes some of that. */
const FINISH_MS = { local: 300, remote: 1000 };

/** Numbers one session's events into batches and gets them to the collector, or else to the spool. */
export class Shipper {
  readonly queue: EventQueue;
  readonly #session: SessionInfo;
  readonly #link: CollectorLink;
  readonly #destination: string;
  readonly #backlog: Backlog;
  readonly #log: TapLog;
  readonly #heartbeat: NodeJS.Timeout;
  #sequence = 0;
  #droppedEvents = 0;
  #sealTimer: NodeJS.Timeout | undefined;
  #sealAtMs = Infinity;
  #isSealOverdue = false;
  #sending: Promise<void> | undefined;
  #retryTimer: NodeJS.Timeout | undefined;
  #retryMs = FIRST_RETRY_MS;
  /** Heartbeats were skipped, so the newest batch may be an old one. */
  #owesHeartbeat = false;
  #hasDrainedOthers = false;
  #isFinished = false;

  constructor(folder: StateFolder, settings: Settings, session: SessionInfo, log: TapLog) {
    const now = createClock(() => this.queue.add({ type: 'woke' }));
    this.queue = new EventQueue(now, (withinMs) => this.#sealWithin(withinMs));
    this.#session = session;
    this.#log = log;
    this.#link = new CollectorLink(folder, settings, log);
    this.#destination = destinationFolder(folder, this.#link.remoteUrl);
    this.#backlog = new Backlog(this.#destination, session, log);
    this.#heartbeat = setInterval(() => this.#beat(), HEARTBEAT_MS).unref();
    this.#sealWithin(SPILL_MS);
  }

  /** Call once the session's last event is in the queue. Takes a second at most, and never rejects. */
  async finish(): Promise<void> {
    this.#isFinished = true;
    for (const timer of [this.#heartbeat, this.#sealTimer, this.#retryTimer]) clearTimeout(timer);
    const lastEvents = this.queue.take();
    this.#seal(lastEvents);
    // To disk first, in case we are killed while we wait.
    this.#backlog.spill();
    let deadline: NodeJS.Timeout | undefined;
    await new Promise((resolve) => {
      deadline = setTimeout(resolve, this.#link.remoteUrl ? FINISH_MS.remote : FINISH_MS.local);
      this.#send().then(resolve);
    });
    clearTimeout(deadline);
    this.#link.close();
    this.#leaveLastWords(lastEvents.filter(({ type }) => type === 'closed'));
  }

  /** Whatever neither the collector nor the spool took is boiled down to a count, and the session's end. */
  #leaveLastWords(closing: TapEvent[]): void {
    const unspooled = this.#backlog.takeUnspooled();
    for (const { json } of unspooled) {
      for (const event of (JSON.parse(json) as Batch).events) {
        this.#droppedEvents += event.type === 'dropped' ? event.count : 1;
      }
    }
    if (this.#droppedEvents > closing.length) {
      this.#droppedEvents -= closing.length;
      this.#log(`${this.#droppedEvents} events were dropped: no collector took them and the spool could not`);
    } else this.#droppedEvents = 0;
    if (unspooled.length > 0 || this.#droppedEvents > 0) this.#seal(closing);
    this.#backlog.abandon();
  }

  #beat(): void {
    // Also lets the clock notice a sleep when nothing else is happening.
    this.queue.now();
    if (this.#backlog.length === 0) this.#sealWithin(0);
  }

  #sealWithin(wantedMs: number): void {
    const withinMs = this.#retryTimer ? Math.max(wantedMs, SPILL_MS) : wantedMs;
    const atMs = process.uptime() * 1000 + withinMs;
    if (atMs >= this.#sealAtMs || this.#isFinished) return;
    this.#sealAtMs = atMs;
    clearTimeout(this.#sealTimer);
    this.#sealTimer = setTimeout(() => this.#onSealDue(), withinMs).unref();
  }

  /** While a batch is on its way, events gather for the next one, so a busy collector gets fewer and larger batches. */
  #onSealDue(): void {
    this.#sealAtMs = Infinity;
    if (this.#sending && !this.#isSealOverdue) {
      this.#isSealOverdue = true;
      this.#sealWithin(SPILL_MS);
      return;
    }
    this.#sealQueue();
    if (this.#sending || this.#retryTimer) this.#backlog.spill();
    else this.#send();
  }

  #sealQueue(): void {
    clearTimeout(this.#sealTimer);
    this.#sealAtMs = Infinity;
    this.#isSealOverdue = false;
    const atMs = this.queue.now();
    this.#seal(this.queue.take(), atMs);
  }

  #seal(events: TapEvent[], upToMs: number = this.queue.now()): void {
    const atMs = Math.floor(upToMs);
    const detail = 'no collector took the events and the spool could not';
    const loss: TapEvent = { type: 'dropped', atMs: events[0]?.atMs ?? atMs, count: this.#droppedEvents, detail };
    const batch: Batch = {
      version: 1,
      session: this.#session,
      sequence: this.#sequence + 1,
      atMs,
      events: this.#droppedEvents > 0 ? [loss, ...events] : events,
    };
    const json = batch.events.length <= LIMITS.eventsPerBatch && JSON.stringify(batch);
    if (!json || (json.length > MAX_BATCH_CHARS && events.length > 1)) {
      const half = events.length >> 1;
      this.#seal(events.slice(0, half), events[half - 1]?.atMs);
      this.#seal(events.slice(half), atMs);
    } else if (this.#backlog.hasRoomFor(json)) {
      this.#backlog.push({ sequence: ++this.#sequence, json });
      this.#droppedEvents = 0;
    } else {
      this.#droppedEvents += events.length;
      this.#log('events are being dropped: no collector takes them and the spool cannot');
    }
  }

  #send(): Promise<void> {
    this.#retryTimer = undefined;
    this.#sending ??= this.#sendBacklog()
      .catch((error) => {
        this.#log('cannot read the spool', error);
        this.#backlog.removeOldest();
        this.#retryLater();
      })
      .finally(() => {
        this.#sending = undefined;
      });
    return this.#sending;
  }

  async #sendBacklog(): Promise<void> {
    for (let batch = this.#backlog.oldest(); batch; batch = this.#backlog.oldest()) {
      const isBehind = this.#backlog.length > 1 || (this.#owesHeartbeat && !this.#isFinished);
      if (!(await this.#deliver(batch.json, batch.sequence, isBehind))) return this.#retryLater();
      this.#backlog.removeOldest();
      this.#retryMs = FIRST_RETRY_MS;
      if (this.#backlog.length === 0 && !this.#isFinished && (this.#isSealOverdue || this.#owesHeartbeat)) {
        this.#owesHeartbeat = false;
        this.#sealQueue();
      }
      this.#drainOthers();
    }
  }

  #deliver(json: string, sequence: number, behind: boolean): Promise<boolean> {
    return this.#link.deliver(json, sequence, { sentAtMs: Math.floor(this.queue.now()), behind });
  }

  #retryLater(): void {
    if (this.#isFinished) return;
    this.#backlog.spill();
    this.#retryTimer = setTimeout(() => this.#send(), this.#retryMs).unref();
    this.#retryMs = Math.min(this.#retryMs * 2, LAST_RETRY_MS);
    this.#owesHeartbeat = true;
  }

  /** A remote collector cannot reach the spool, so what earlier taps left for it is ours to send. */
  #drainOthers(): void {
    if (this.#hasDrainedOthers || !this.#link.remoteUrl) return;
    this.#hasDrainedOthers = true;
    const deliver = async (json: string, isBehind: boolean): Promise<void> => {
      const sequence = Number(/"sequence":(\d+)/.exec(json)?.[1] ?? 0);

      if (!(await this.#deliver(json, sequence, isBehind))) throw new Error('not delivered');
    };
    drainDestination(this.#destination, deliver).catch(() => {
      this.#hasDrainedOthers = false;
    });
  }
}

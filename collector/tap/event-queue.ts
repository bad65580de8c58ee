import type { EventOf, TapEvent } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';

type WithoutTime<Event> = Event extends unknown ? Omit<Event, 'atMs'> : never;
/** An event that the queue has yet to put a time on. */
export type Fact = WithoutTime<TapEvent>;
type Counted = EventOf<'deltas' | 'unknown-notification' | 'log' | 'anomaly' | 'dropped'>;
/** The item that deltas belong to. `key` is unique to it. */
export type DeltaSource = { key: string; threadId: string; turnId: string; itemId: string };

const URGENT_MS = 10;
const LEISURELY_MS = 1000;

/** Holds a session's events in time order until they are taken, folding repeats into counts. */
export class EventQueue {
  readonly now: () => number;
  readonly #onDue: (withinMs: number) => void;
  #events: TapEvent[] = [];
  readonly #counted = new Map<string, Counted>();
  readonly #streaming = new Set<string>();
  #dueWithinMs = Infinity;

  /** `now` never goes back. `onDue` says how soon `take` should be called, each time that gets sooner. */
  constructor(now: () => number, onDue: (withinMs: number) => void) {
    this.now = now;
    this.#onDue = onDue;
  }

  add(fact: Fact): void {
    const event = fact as TapEvent;
    event.atMs = Math.floor(this.now());
    this.#closeCounts();
    this.#events.push(event);
    this.#due(URGENT_MS);
  }

  /** Adds to the count of an equal fact, if one is waiting. */
  count(fact: WithoutTime<Exclude<Counted, { type: 'deltas' }>>): void {
    const atMs = Math.floor(this.now());
    const key = JSON.stringify({ ...fact, count: 0 });
    this.#counted.set(key, { ...fact, atMs, count: fact.count + (this.#counted.get(key)?.count ?? 0) });
    this.#due(fact.type === 'unknown-notification' ? LEISURELY_MS : URGENT_MS);
  }

  addDelta(source: DeltaSource, length: number): void {
    const atMs = Math.floor(this.now());
    const waiting = this.#counted.get(source.key);
    if (waiting?.type === 'deltas') {
      waiting.atMs = atMs;
      waiting.count += 1;
      waiting.length += length;
      return;
    }
    const { key, ...item } = source;
    this.#counted.set(key, { type: 'deltas', atMs, ...item, count: 1, length, firstAtMs: atMs });
    this.#due(this.#streaming.has(key) ? LEISURELY_MS : URGENT_MS);
    // Forgetting costs no more than one early batch for each item that is still streaming.
    if (this.#streaming.size >= LIMITS.openSpansPerTurn) this.#streaming.clear();
    this.#streaming.add(key);
  }

  take(): TapEvent[] {
    this.#closeCounts();
    const events = this.#events;
    this.#events = [];
    this.#dueWithinMs = Infinity;
    return events;
  }

  #closeCounts(): void {
    if (this.#counted.size === 0) return;
    for (const event of [...this.#counted.values()].sort((a, b) => a.atMs - b.atMs)) this.#events.push(event);
    this.#counted.clear();
  }

  #due(withinMs: number): void {
    if (withinMs >= this.#dueWithinMs) return;
    this.#dueWithinMs = withinMs;
    this.#onDue(withinMs);
  }
}

import type { EventOf } from '../../shared/events.ts';
import { Asks } from './asks.ts';
import { DeltaRun } from './delta-run.ts';
import type { EventQueue } from './event-queue.ts';
import { type Member, membersOf, withMember } from './json-members.ts';
import { IGNORED_NOTIFICATIONS } from './known-methods.ts';
import { ASK_RESOLVED_METHOD, DELTA_METHODS, NOTIFICATIONS, type ReadContext, readDelta } from './notifications.ts';
import { Privacy } from './privacy.ts';
import { digestOf, requestIdOf, serverFrameIdOf } from './request-id.ts';
import { Requests } from './requests.ts';
import { StderrReader } from './stderr-reader.ts';
import { childContext, parseTraceContext, randomHex, type TraceContext, traceJson } from './trace-context.ts';
import { fieldsOf, isObject, lookUp, nameOf } from './wire-values.ts';

export type Side = EventOf<'eof'>['side'];
export type Ending = Pick<EventOf<'closed'>, 'exitCode' | 'signal' | 'forwardedSignal'>;

export type SessionTapOptions = {
  /** Like `Math.random`. */
  random: () => number;
  keepsContent: boolean;
  /** The parent of requests that bring no context of their own. */
  parent?: TraceContext | null;
  serverPids?: () => number[];
  /** Told of a bug in our own reading. The frame is relayed all the same. */
  onFault?: (error: unknown) => void;
};

/** Reads one connection's frames into events, whatever carries them. No method of it throws. */
export class SessionTap {
  readonly #queue: EventQueue;
  readonly #options: SessionTapOptions;
  readonly #context: ReadContext;
  readonly #requests: Requests;
  readonly #asks: Asks;
  readonly #stderr: StderrReader;
  #deltaRun: DeltaRun | undefined;

  /** A frame that was not read may have been a request, so a reply to nothing no longer proves anything. */
  #hasMissedFrames = false;

  constructor(queue: EventQueue, options: SessionTapOptions) {
    const privacy = new Privacy(options.keepsContent);
    const salt = randomHex(16, options.random);
    this.#queue = queue;
    this.#options = options;
    this.#context = { privacy, keyOf: (command) => digestOf(salt + command) };
    this.#requests = new Requests(queue, privacy, () => options.serverPids?.());
    this.#asks = new Asks(queue, privacy);
    this.#stderr = new StderrReader(queue);
  }

  /** Returns the bytes to send on: the frame itself, or a request with its `trace` set. */
  fromClient(frame: Buffer): Buffer {
    try {
      return this.#readClientFrame(frame);
    } catch (error) {
      this.#fault(error);
      return frame;
    }
  }

  /** The frame may be a range of a larger chunk, which saves a `Buffer` for each delta. */
  fromServer(bytes: Buffer, start = 0, end = bytes.length): void {
    try {
      const run = this.#deltaRun;
      const length = run ? run.lengthOf(bytes, start, end) : -1;
      if (run && length >= 0) this.#queue.addDelta(run.source, length);
      else this.#readServerFrame(bytes.subarray(start, end));
    } catch (error) {
      this.#fault(error);
    }
  }

  fromStderr(line: string): void {
    try {
      this.#stderr.read(line);
    } catch (error) {
      this.#fault(error);
    }
  }

  oversizeFrame(side: Side): void {
    this.#hasMissedFrames = true;
    this.#anomaly(side, 'a line too long to read');
    this.#queue.count({ type: 'dropped', count: 1, detail: 'a line was too long to read' });
  }

  close(ending: Ending): void {
    const stderr =
      ending.exitCode === 0 ? undefined : this.#context.privacy.preview(undefined, this.#stderr.lastWords());
    this.#queue.add({ type: 'closed', ...ending, stderr });
  }

  #readClientFrame(frame: Buffer): Buffer {
    const message = this.#parse('client', frame.toString());
    if (!message) return frame;
    const method = nameOf(message.method);
    if (!('id' in message)) return frame;

    const members = membersOf(frame);
    const idMember = members.findLast(({ key }) => key === 'id') as Member;
    const id = requestIdOf(message.id, frame.toString('latin1', idMember.valueStart, idMember.end));
    if (id === null) {
      this.#anomaly('client', 'an id that is neither a string nor a 64-bit integer, which Codex ignores');
      return frame;
    }
    if (!method) {
      if (!this.#asks.answered(id, message)) this.#replyToNothing('client');
      return frame;
    }
    const trace = childContext(this.#callerContext(message.trace, members), this.#options.random);
    const traced = withMember(frame, members, 'trace', traceJson(trace));
    this.#requests.sent(id, method, message.params, trace);
    return traced;
  }

  #callerContext(trace: unknown, members: Member[]): TraceContext | null {
    const fallback = this.#options.parent ?? null;
    if (trace === undefined) return fallback;
    const context = isObject(trace) ? parseTraceContext(trace.traceparent, trace.tracestate) : null;
    const isEmpty = trace === null || (isObject(trace) && (trace.traceparent ?? null) === null);
    const isRepeated = members.filter(({ key }) => key === 'trace').length > 1;
    if (isRepeated || (!context && !isEmpty))
      this.#anomaly('client', 'an invalid trace context, which the tap replaced');
    return context ?? fallback;
  }

  #readServerFrame(frame: Buffer): void {
    const text = frame.toString();
    const message = this.#parse('server', text);
    if (!message) return;
    const method = nameOf(message.method);
    if (method && !('id' in message)) {
      if (!this.#readNotification(method, message.params, text)) {
        this.#anomaly('server', `a ${method} notification without its usual fields`);
      }
      return;
    }
    const id = serverFrameIdOf(message.id, frame);
    if (id === null) this.#anomaly('server', 'an id that is neither a string nor a 64-bit integer');
    else if (method) this.#asks.asked(id, method, message.params);
    else if (!this.#requests.replied(id, message)) this.#replyToNothing('server');
  }

  /** Returns false for a known notification that cannot be read. */
  #readNotification(method: string, params: unknown, frameText: string): boolean {
    if (DELTA_METHODS.has(method)) {
      const delta = readDelta(params);
      if (!delta) return false;
      this.#queue.addDelta(delta.source, delta.length);
      this.#deltaRun = DeltaRun.startingWith(frameText, delta.source);
      return true;
    }
    if (method === ASK_RESOLVED_METHOD) return this.#asks.resolved(params);
    const notification = lookUp(NOTIFICATIONS, method);
    if (notification) {
      const facts = notification.read(params, this.#context);
      for (const fact of facts ?? []) this.#queue.add(fact);
      return facts !== undefined;
    }
    if (!IGNORED_NOTIFICATIONS.has(method)) {
      const threadId = nameOf(fieldsOf<'ItemStartedNotification'>(params).threadId);
      this.#queue.count({ type: 'unknown-notification', method, threadId, count: 1 });
    }
    return true;
  }

  /** Gives a request, a notification or a reply. Anything else but a blank line is an anomaly. */
  #parse(side: Side, text: string): Record<string, unknown> | undefined {
    let message: unknown;
    try {
      message = JSON.parse(text);
    } catch {
      if (text.trim() !== '') this.#anomaly(side, 'a line that is not JSON');
      return undefined;
    }
    if (
      isObject(message) &&
      (nameOf(message.method) || ('id' in message && ('result' in message || 'error' in message)))
    ) {
      return message;
    }
    this.#anomaly(side, 'JSON that is not a request, a reply or a notification');
    return undefined;
  }

  #replyToNothing(side: Side): void {
    if (!this.#hasMissedFrames) this.#anomaly(side, 'a reply to no open request');
  }

  #anomaly(side: Side, what: string): void {
    this.#queue.count({ type: 'anomaly', detail: `the ${side} sent ${what}`, count: 1 });
  }

  #fault(error: unknown): void {
    this.#hasMissedFrames = true;
    this.#queue.count({ type: 'dropped', count: 1, detail: 'the tap failed to read a message' });
    this.#options.onFault?.(error);
  }
}

import type { EventOf } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { EventQueue, Fact } from './event-queue.ts';
import { promptOf } from './items.ts';
import { CLIENT_METHODS, LONG_LIVED_METHODS } from './known-methods.ts';
import { eventSilencedBy } from './notifications.ts';
import type { Privacy } from './privacy.ts';
import { readThread } from './threads.ts';
import type { TraceContext } from './trace-context.ts';
import { fieldsOf, integerOf, lookUp, nameOf, namesOf, pathOf, textOf } from './wire-values.ts';

type Intent = EventOf<'request'>['intent'];
type OpenRequest = { intent: Intent; threadId?: string; sentAtMs: number; keepsErrorText: boolean };

export const INTENTS: Record<string, Intent> = {
  initialize: 'initialize',
  'thread/start': 'open-thread',
  'thread/resume': 'open-thread',
  'thread/fork': 'open-thread',
  'turn/start': 'prompt',
  'review/start': 'review',
  'thread/compact/start': 'compaction',
  'turn/steer': 'steer',
  'turn/interrupt': 'interrupt',
  'thread/unsubscribe': 'unsubscribe',
};

const OVERLOADED = -32001;

/** Codex quotes the value that it could not read, and `thread/start` can carry configuration with secrets in it. */
function withoutQuotedValues(message: string | undefined): string | undefined {
  return message?.replace(/(string |character |unknown variant |integer )["`](?:.*(, expected )|.*)/s, '$1…$2');
}

/** Requests from the client, and the server's replies to them. */
export class Requests {
  readonly #queue: EventQueue;
  readonly #privacy: Privacy;
  readonly #serverPids: () => number[] | undefined;
  /** A list, because a client may reuse an id that is still open, and Codex answers both. */
  readonly #open = new Map<string, OpenRequest[]>();
  #openCount = 0;
  #hasForgotten = false;
  #isInitialized = false;

  constructor(queue: EventQueue, privacy: Privacy, serverPids: () => number[] | undefined) {
    this.#queue = queue;
    this.#privacy = privacy;
    this.#serverPids = serverPids;
  }

  sent(id: string, method: string, wireParams: unknown, trace: TraceContext): void {
    if (this.#openCount >= LIMITS.openRequestsPerSession) {
      // An overloaded Codex never answers some, and keeping those would shut new ones out for good.
      this.#queue.count({
        type: 'dropped',
        count: this.#openCount,
        detail: 'too many requests were open to follow them',
      });
      this.#open.clear();
      this.#openCount = 0;
      this.#hasForgotten = true;
    }
    let intent = lookUp(INTENTS, method);
    if (intent === 'initialize' && this.#isInitialized) intent = undefined;
    if (intent === 'initialize') this.#initialize(wireParams);

    const params = fieldsOf<'TurnStartParams'>(wireParams);
    const threadId = nameOf(params.threadId);
    const keepsErrorText =
      Object.hasOwn(INTENTS, method) && fieldsOf<'ThreadStartParams'>(wireParams).ephemeral !== true;
    const request = { intent, threadId, sentAtMs: this.#queue.now(), keepsErrorText };
    if (!this.#open.get(id)?.push(request)) this.#open.set(id, [request]);
    this.#openCount += 1;

    const modeSettings = fieldsOf<'Settings'>(fieldsOf<'CollaborationMode'>(params.collaborationMode).settings);
    const hasPrompt = intent === 'prompt' || intent === 'steer';
    this.#queue.add({
      type: 'request',
      id,
      method,
      isUnknownMethod: !CLIENT_METHODS.has(method) || undefined,
      isLongLived: LONG_LIVED_METHODS.has(method) || undefined,
      intent: lookUp(INTENTS, method),
      threadId,
      model: intent === 'prompt' ? (nameOf(modeSettings.model) ?? nameOf(params.model)) : undefined,
      preview: hasPrompt ? this.#privacy.preview(threadId, promptOf(params.input)) : undefined,
      trace,
    });
  }

  /** Returns false for a reply to nothing. */
  replied(id: string, reply: Record<string, unknown>): boolean {
    const sameId = this.#open.get(id);
    const request = sameId?.shift();
    if (!request) return this.#hasForgotten;
    if (sameId?.length === 0) this.#open.delete(id);
    this.#openCount -= 1;
    const elapsedMs = Math.round((this.#queue.now() - request.sentAtMs) * 1000) / 1000;
    const outcome = 'result' in reply ? this.#accepted(request, reply.result) : this.#refused(request, reply.error);
    this.#queue.add({ type: 'response', id, elapsedMs, ...outcome });
    return true;
  }

  #initialize(wireParams: unknown): void {
    this.#isInitialized = true;
    const params = fieldsOf<'InitializeParams'>(wireParams);
    const { name, version } = fieldsOf<'ClientInfo'>(params.clientInfo);
    const capabilities = fieldsOf<'InitializeCapabilities'>(params.capabilities);
    const optOuts = namesOf(capabilities.optOutNotificationMethods);
    this.#queue.add({
      type: 'client',
      name: nameOf(name) ?? 'unknown',
      version: nameOf(version),
      experimentalApi: capabilities.experimentalApi === true,
      optOuts,
      unseen: [...new Set(optOuts.flatMap((method) => eventSilencedBy(method) ?? []))],
    });
  }

  #refused(request: OpenRequest, wireError: unknown): Pick<EventOf<'response'>, 'error'> {
    if (request.intent === 'initialize') this.#isInitialized = false;
    const { code, message } = fieldsOf<'JSONRPCErrorError'>(wireError);
    const text = request.keepsErrorText ? withoutQuotedValues(textOf(message)) : undefined;
    return {
      error: {
        code: integerOf(code) ?? 0,
        message: this.#privacy.preview(request.threadId, text),
        isOverload: code === OVERLOADED || undefined,
      },
    };
  }

  #accepted({ intent, threadId }: OpenRequest, result: unknown): Pick<EventOf<'response'>, 'threadId' | 'turnId'> {
    switch (intent) {
      case 'initialize': {
        this.#queue.add({ ...readServer(result), pids: this.#serverPids()?.slice(0, LIMITS.listItems) });
        return {};
      }
      case 'open-thread': {
        const opened = fieldsOf<'ThreadStartResponse'>(result);
        const thread = readThread(opened.thread, this.#privacy);
        if (thread) this.#queue.add({ ...thread, model: nameOf(opened.model) ?? thread.model });
        return { threadId: thread?.threadId };
      }
      case 'review': {
        const reviewThreadId = nameOf(fieldsOf<'ReviewStartResponse'>(result).reviewThreadId);
        if (!reviewThreadId || reviewThreadId === threadId) return { turnId: turnIdIn(result) };
        const isEphemeral = this.#privacy.learn(reviewThreadId, undefined, threadId);
        this.#queue.add({ type: 'thread', threadId: reviewThreadId, isEphemeral });
        return { threadId: reviewThreadId, turnId: turnIdIn(result) };
      }
      case 'prompt':
        return { turnId: turnIdIn(result) };
      case 'steer':
        return { turnId: nameOf(fieldsOf<'TurnSteerResponse'>(result).turnId) };
      default:
        return {};
    }
  }
}

export function readServer(initializeResult: unknown): Extract<Fact, { type: 'server' }> {
  const { userAgent, codexHome } = fieldsOf<'InitializeResponse'>(initializeResult);
  const version = nameOf(/\/(\d+\.\d+\.\d+\S*)/.exec(pathOf(userAgent) ?? '')?.[1]);
  return { type: 'server', version, codexHome: pathOf(codexHome) };
}

function turnIdIn(result: unknown): string | undefined {
  return nameOf(fieldsOf<'Turn'>(fieldsOf<'TurnStartResponse'>(result).turn).id);
}

import type { EventOf } from '../../shared/events.ts';
import { LIMITS } from '../../shared/limits.ts';
import type { AskKind } from '../../shared/model.ts';
import type { EventQueue } from './event-queue.ts';
import { commandOf } from './items.ts';
import type { Privacy } from './privacy.ts';
import { inOtherType, requestIdOf } from './request-id.ts';
import { type Fields, fieldsOf, isObject, listOf, lookUp, nameOf, textOf, variantOf } from './wire-values.ts';

type Params = Fields<'CommandExecutionRequestApprovalParams'> &
  Fields<'ExecCommandApprovalParams'> &
  Fields<'ToolRequestUserInputParams'> &
  Fields<'McpServerElicitationRequestParams'>;
type Verdict = Pick<EventOf<'answer'>, 'outcome' | 'decision'>;
type AskMethod = { kind: AskKind; judge: (result: unknown) => Verdict };

const validIf = (isValid: boolean): Verdict => ({ outcome: isValid ? 'valid' : 'wrong-shape' });

function oneOf(value: unknown, words: string[]): Verdict {
  const decision = variantOf(value);
  return decision && words.includes(decision) ? { outcome: 'valid', decision } : validIf(false);
}

function approval(...words: string[]): AskMethod {
  return {
    kind: 'approval',
    judge: (result) => oneOf(fieldsOf<'CommandExecutionRequestApprovalResponse'>(result).decision, words),
  };
}

const DECISIONS = ['accept', 'acceptForSession', 'decline', 'cancel'];
const legacyApproval = approval(
  'approved',
  'approved_for_session',
  'approved_execpolicy_amendment',
  'approved_mcp_policy_amendment',
  'network_policy_amendment',
  'denied',
  'timed_out',
  'abort',
);
/** These answers may hold credentials, so nothing in them is read. */
const opaque: AskMethod = { kind: 'client', judge: () => validIf(true) };

export const ASK_METHODS: Record<string, AskMethod> = {
  'item/commandExecution/requestApproval': approval(
    ...DECISIONS,
    'acceptWithExecpolicyAmendment',
    'applyNetworkPolicyAmendment',
  ),
  'item/fileChange/requestApproval': approval(...DECISIONS),
  'item/permissions/requestApproval': {
    kind: 'approval',
    judge: (result) => validIf(isObject(fieldsOf<'PermissionsRequestApprovalResponse'>(result).permissions)),
  },
  execCommandApproval: legacyApproval,
  applyPatchApproval: legacyApproval,
  // Its `isBlocking: false` does not let the turn go on: Codex waits for the answer all the same.
  'item/tool/requestUserInput': {
    kind: 'input',
    judge: (result) => validIf(isObject(fieldsOf<'ToolRequestUserInputResponse'>(result).answers)),
  },
  'mcpServer/elicitation/request': {
    kind: 'input',
    judge: (result) =>
      oneOf(fieldsOf<'McpServerElicitationRequestResponse'>(result).action, ['accept', 'decline', 'cancel']),
  },
  'item/tool/call': {
    kind: 'client',
    judge: (result) => {
      const { success, contentItems } = fieldsOf<'DynamicToolCallResponse'>(result);
      return validIf(typeof success === 'boolean' && Array.isArray(contentItems));
    },
  },
  'account/chatgptAuthTokens/refresh': opaque,
  'attestation/generate': opaque,
};

function subjectOf(params: Params): string | undefined {
  const questions = listOf(params.questions).flatMap(
    (each) => textOf(fieldsOf<'ToolRequestUserInputQuestion'>(each).question) ?? [],
  );
  return commandOf(params.command) || questions.join('\n') || textOf(params.message) || textOf(params.reason);
}

/** Requests from the server, and the client's answers to them. */
export class Asks {
  readonly #queue: EventQueue;
  readonly #privacy: Privacy;
  /** The latest asks. A settled one stays as null, so that a late answer is told from an answer to nothing. */
  readonly #recent = new Map<string, AskMethod | null>();

  constructor(queue: EventQueue, privacy: Privacy) {
    this.#queue = queue;
    this.#privacy = privacy;
  }

  asked(id: string, method: string, wireParams: unknown): void {
    const askMethod = lookUp(ASK_METHODS, method) ?? opaque;
    const params = fieldsOf(wireParams) as Params;
    const threadId = nameOf(params.threadId ?? params.conversationId);
    this.#makeRoom();
    this.#recent.set(id, askMethod);
    this.#queue.add({
      type: 'ask',
      id,
      method,
      kind: askMethod.kind,
      threadId,
      turnId: nameOf(params.turnId),
      itemId: nameOf(params.itemId ?? params.callId),
      preview: askMethod.kind === 'client' ? undefined : this.#privacy.preview(threadId, subjectOf(params)),
    });
  }

  /** Returns false for an answer to nothing. */
  answered(id: string, reply: Record<string, unknown>): boolean {
    const askMethod = this.#recent.get(id);
    const otherId = inOtherType(id);
    if (askMethod) {
      this.#recent.set(id, null);
      this.#queue.add({
        type: 'answer',
        id,
        ...('result' in reply ? askMethod.judge(reply.result) : { outcome: 'error' }),
      });
    } else if (this.#recent.get(otherId)) {
      this.#queue.add({ type: 'answer', id: otherId, outcome: 'wrong-id-type' });
    }
    return this.#recent.has(id) || this.#recent.has(otherId);
  }

  /** Returns false if the notification names no request. */
  resolved(params: unknown): boolean {
    const { requestId, threadId } = fieldsOf<'ServerRequestResolvedNotification'>(params);
    const id = requestIdOf(requestId, typeof requestId === 'number' ? `${requestId}` : '');
    if (id === null) return false;
    if (this.#recent.has(id)) this.#recent.set(id, null);
    this.#queue.add({ type: 'ask-resolved', id, threadId: nameOf(threadId) });
    return true;
  }

  #makeRoom(): void {
    if (this.#recent.size < 2 * LIMITS.openRequestsPerSession) return;
    const oldestFirst = [...this.#recent];
    const settledFirst = oldestFirst.sort(([, a], [, b]) => Number(a !== null) - Number(b !== null));
    for (const [id] of settledFirst.slice(0, LIMITS.openRequestsPerSession)) this.#recent.delete(id);
  }
}

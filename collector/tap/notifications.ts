import type { EventOf, Item, TapEvent } from '../../shared/events.ts';
import type { DeltaSource, Fact } from './event-queue.ts';
import { outcomeOf, readItem } from './items.ts';
import type { Privacy } from './privacy.ts';
import { readThread } from './threads.ts';
import { countOf, fieldsOf, listOf, lookUp, nameOf, pathOf, textOf, variantOf } from './wire-values.ts';

export type ReadContext = { privacy: Privacy; keyOf: (command: string) => string };
type InTurn = { threadId: string; turnId: string };
/** Gives undefined for a notification that lacks what Codex always sends. */
type Reader = (params: unknown, context: ReadContext) => Fact[] | undefined;

function turnOf(params: unknown): InTurn | undefined {
  const fields = fieldsOf<'ItemStartedNotification'>(params);
  const threadId = nameOf(fields.threadId);
  const turnId = nameOf(fields.turnId);
  return threadId && turnId ? { threadId, turnId } : undefined;
}

function inTurn(read: (turn: InTurn, params: unknown, context: ReadContext) => Fact[] | undefined): Reader {
  return (params, context) => {
    const turn = turnOf(params);
    return turn && read(turn, params, context);
  };
}

function onThread(read: (threadId: string, params: unknown, context: ReadContext) => Fact[] | undefined): Reader {
  return (params, context) => {
    const threadId = nameOf(fieldsOf<'ThreadStatusChangedNotification'>(params).threadId);
    return threadId ? read(threadId, params, context) : undefined;
  };
}

function failureOf(value: unknown, threadId: string, privacy: Privacy): EventOf<'turn-error'>['error'] {
  const error = fieldsOf<'TurnError'>(value);
  const text = [textOf(error.message), textOf(error.additionalDetails)].filter(Boolean).join(': ');
  return { kind: variantOf(error.codexErrorInfo) ?? 'other', message: privacy.preview(threadId, text) };
}

type ItemEdge = 'item-started' | 'item-completed';

const threadItem = (type: ItemEdge): Reader =>
  inTurn((turn, params, { privacy, keyOf }) => {
    const wire = fieldsOf<'ThreadItem'>(fieldsOf<'ItemStartedNotification'>(params).item);
    const item = readItem(wire, (text) => privacy.preview(turn.threadId, text), keyOf);
    if (!item) return undefined;
    const model = nameOf(wire.model);
    const children = (item.role === 'delegation' ? (item.childThreadIds ?? []) : []).flatMap((threadId): Fact[] => {
      // A message can go to any thread, a parent included. Only a spawn makes a child.
      if (item.toolName !== 'spawnAgent') return [];
      const isEphemeral = privacy.learn(threadId, undefined, turn.threadId);
      return model || isEphemeral
        ? [{ type: 'thread', threadId, model, isEphemeral, parentThreadId: turn.threadId }]
        : [];
    });
    return [...children, { type, ...turn, item }];
  });

const approvalReview = (type: ItemEdge): Reader =>
  inTurn((turn, params) => {
    const { reviewId, review } = fieldsOf<'ItemGuardianApprovalReviewStartedNotification'>(params);
    const id = nameOf(reviewId);
    const outcome = outcomeOf(fieldsOf<'GuardianApprovalReview'>(review).status);
    return id
      ? [{ type, ...turn, item: { id, type: 'autoApprovalReview', role: 'approval-review', outcome } }]
      : undefined;
  });

const hook =
  (type: ItemEdge): Reader =>
  (params) => {
    const turn = turnOf(params);
    const run = fieldsOf<'HookRunSummary'>(fieldsOf<'HookStartedNotification'>(params).run);
    const id = nameOf(run.id);
    // A hook outside a turn, or one that runs alongside it, holds no turn up.
    if (!turn || !id || run.executionMode === 'async') return [];
    const item: Item = {
      id,
      type: 'hook',
      role: 'hook',
      toolName: nameOf(run.eventName),
      outcome: outcomeOf(run.status),
    };
    return [{ type, ...turn, item }];
  };

const THREAD_STATUSES: Record<string, EventOf<'thread-status'>['status']> = {
  active: 'active',
  idle: 'idle',
  systemError: 'error',
  notLoaded: 'unloaded',
};

const threadStatus = onThread((threadId, params) => {
  const wire = fieldsOf<'ThreadStatus'>(fieldsOf<'ThreadStatusChangedNotification'>(params).status);
  const status = lookUp(THREAD_STATUSES, wire.type);
  if (!status) return [];
  const flags = listOf(wire.activeFlags);
  const forInput = flags.includes('waitingOnUserInput') ? 'input' : undefined;
  return [
    { type: 'thread-status', threadId, status, waitingOn: flags.includes('waitingOnApproval') ? 'approval' : forInput },
  ];
});

const turnStarted = onThread((threadId, params) => {
  const turn = fieldsOf<'Turn'>(fieldsOf<'TurnStartedNotification'>(params).turn);
  const turnId = nameOf(turn.id);
  return turnId ? [{ type: 'turn-started', threadId, turnId, rootTurnId: nameOf(turn.rootTurnId) }] : undefined;
});

const turnCompleted = onThread((threadId, params, { privacy }) => {
  const turn = fieldsOf<'Turn'>(fieldsOf<'TurnCompletedNotification'>(params).turn);
  const turnId = nameOf(turn.id);
  if (!turnId) return undefined;
  const error = turn.error ? failureOf(turn.error, threadId, privacy) : undefined;
  const status = turn.status === 'failed' || turn.status === 'interrupted' ? turn.status : 'completed';
  return [{ type: 'turn-completed', threadId, turnId, status, error }];
});

const usage = inTurn((turn, params) => {
  const wire = fieldsOf<'ThreadTokenUsage'>(fieldsOf<'ThreadTokenUsageUpdatedNotification'>(params).tokenUsage);
  const totalTokens = countOf(fieldsOf<'TokenUsageBreakdown'>(wire.total).totalTokens);
  if (totalTokens === undefined) return undefined;
  const wireLast = fieldsOf<'TokenUsageBreakdown'>(wire.last);
  const last = {
    input: countOf(wireLast.inputTokens) ?? 0,
    cachedInput: countOf(wireLast.cachedInputTokens) ?? 0,
    cacheWrite: countOf(wireLast.cacheWriteInputTokens) ?? 0,
    output: countOf(wireLast.outputTokens) ?? 0,
    reasoning: countOf(wireLast.reasoningOutputTokens) ?? 0,
  };
  const contextTokens = countOf(wireLast.totalTokens) ?? 0;
  return [
    { type: 'usage', ...turn, totalTokens, last, contextTokens, contextWindowTokens: countOf(wire.modelContextWindow) },
  ];
});

const YEAR_2200_SECONDS = 7_258_118_400;

const rateLimits: Reader = (params) => {
  const limits = fieldsOf<'RateLimitSnapshot'>(fieldsOf<'AccountRateLimitsUpdatedNotification'>(params).rateLimits);
  const windows = (['primary', 'secondary'] as const).flatMap((rank) => {
    const { usedPercent, windowDurationMins, resetsAt } = fieldsOf<'RateLimitWindow'>(limits[rank]);
    if (typeof usedPercent !== 'number' || !Number.isFinite(usedPercent)) return [];
    const limitId = nameOf(limits.limitId, 200) ?? 'codex';
    const resetsAtSeconds = countOf(resetsAt) ?? Infinity;
    return {
      name: limitId === 'codex' ? rank : `${limitId} ${rank}`,
      usedPercent,
      windowMinutes: countOf(windowDurationMins),
      resetsAtMs: resetsAtSeconds <= YEAR_2200_SECONDS ? resetsAtSeconds * 1000 : undefined,
    };
  });
  return windows.length > 0 ? [{ type: 'rate-limits', windows }] : [];
};

/** `silences` is the event type that a client loses by opting out of the method. */
export const NOTIFICATIONS: Record<string, { read: Reader; silences?: TapEvent['type'] }> = {
  'thread/started': {
    read: (params, { privacy }) => {
      const thread = readThread(fieldsOf<'ThreadStartedNotification'>(params).thread, privacy);
      return thread && [thread];
    },
  },
  'thread/name/updated': {
    read: onThread((threadId, params, { privacy }) => {
      const name = privacy.preview(threadId, textOf(fieldsOf<'ThreadNameUpdatedNotification'>(params).threadName));
      return name ? [{ type: 'thread', threadId, name }] : [];
    }),
  },
  'thread/settings/updated': {
    read: onThread((threadId, params) => {
      const { threadSettings } = fieldsOf<'ThreadSettingsUpdatedNotification'>(params);
      const { cwd, model, modelProvider } = fieldsOf<'ThreadSettings'>(threadSettings);
      return [{ type: 'thread', threadId, cwd: pathOf(cwd), model: nameOf(model), provider: nameOf(modelProvider) }];
    }),
  },
  'model/rerouted': {
    read: inTurn((turn, params) => [
      { type: 'thread', ...turn, model: nameOf(fieldsOf<'ModelReroutedNotification'>(params).toModel) },
    ]),
  },
  'thread/status/changed': { read: threadStatus, silences: 'thread-status' },
  'thread/closed': { read: onThread((threadId) => [{ type: 'thread-status', threadId, status: 'unloaded' }]) },
  'thread/tokenUsage/updated': { read: usage, silences: 'usage' },
  'turn/started': { read: turnStarted, silences: 'turn-started' },
  'turn/completed': { read: turnCompleted, silences: 'turn-completed' },
  'turn/plan/updated': { read: inTurn((turn) => [{ type: 'plan', ...turn }]), silences: 'plan' },
  error: {
    read: inTurn((turn, params, { privacy }) => {
      const { error, willRetry } = fieldsOf<'ErrorNotification'>(params);
      return [
        { type: 'turn-error', ...turn, willRetry: willRetry === true, error: failureOf(error, turn.threadId, privacy) },
      ];
    }),
    silences: 'turn-error',
  },
  'item/started': { read: threadItem('item-started'), silences: 'item-started' },
  'item/completed': { read: threadItem('item-completed'), silences: 'item-completed' },
  'item/autoApprovalReview/started': { read: approvalReview('item-started') },
  'item/autoApprovalReview/completed': { read: approvalReview('item-completed') },
  'hook/started': { read: hook('item-started') },
  'hook/completed': { read: hook('item-completed') },
  'item/commandExecution/terminalInteraction': {
    read: inTurn((turn, params) => {
      const itemId = nameOf(fieldsOf<'TerminalInteractionNotification'>(params).itemId);
      return itemId ? [{ type: 'poll', ...turn, itemId }] : undefined;
    }),
    silences: 'poll',
  },
  'mcpServer/startupStatus/updated': {
    read: (params) => {
      const { threadId, name, status } = fieldsOf<'McpServerStatusUpdatedNotification'>(params);
      const server = nameOf(name);
      return server
        ? [{ type: 'mcp-status', threadId: nameOf(threadId), server, isStarting: status === 'starting' }]
        : undefined;
    },
    silences: 'mcp-status',
  },
  'account/rateLimits/updated': { read: rateLimits, silences: 'rate-limits' },
};

export const ASK_RESOLVED_METHOD = 'serverRequest/resolved';
const MESSAGE_DELTA_METHOD = 'item/agentMessage/delta';
const COMMAND_DELTA_METHOD = 'item/commandExecution/outputDelta';

export const DELTA_METHODS = new Set([
  MESSAGE_DELTA_METHOD,
  'item/plan/delta',
  'item/reasoning/summaryTextDelta',
  'item/reasoning/summaryPartAdded',
  'item/reasoning/textDelta',
  COMMAND_DELTA_METHOD,
  'item/fileChange/outputDelta',
  'item/fileChange/patchUpdated',
  'item/mcpToolCall/progress',
]);

export function readDelta(params: unknown): { source: DeltaSource; length: number } | undefined {
  const turn = turnOf(params);
  const fields = fieldsOf<'AgentMessageDeltaNotification'>(params);
  const itemId = nameOf(fields.itemId);
  if (!turn || !itemId) return undefined;
  const key = `${turn.threadId}\n${turn.turnId}\n${itemId}`;
  return { source: { key, ...turn, itemId }, length: textOf(fields.delta)?.length ?? 0 };
}

export function eventSilencedBy(optOut: string): TapEvent['type'] | 'command-output' | undefined {
  if (optOut === COMMAND_DELTA_METHOD) return 'command-output';
  if (optOut === MESSAGE_DELTA_METHOD) return 'deltas';
  return optOut === ASK_RESOLVED_METHOD ? 'ask-resolved' : lookUp(NOTIFICATIONS, optOut)?.silences;
}

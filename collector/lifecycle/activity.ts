// What a turn is doing at this instant. The first that applies wins: waiting, tool, model, other.
import type { Item } from '../../shared/events.ts';
import type { AskKind, TimePart } from '../../shared/model.ts';
import type { OpenItem, SessionState, TurnState } from './state.ts';
import { ownerOf, runningTurnOn, type World } from './world.ts';

type Doing = { part: TimePart; label: string; preview?: string };

export const TOOL_ROLES: ReadonlySet<Item['role']> = new Set([
  'command',
  'edit',
  'tool',
  'delegation',
  'join',
  'sleep',
]);
export const STREAMED_ROLES: ReadonlySet<Item['role']> = new Set(['message', 'reasoning']);

const WAIT_LABELS: Record<AskKind, string> = {
  approval: 'Waiting for approval',
  input: 'Waiting for an answer',
  client: 'Waiting for the client',
};
const ITEM_LABELS: Partial<Record<Item['role'], string>> = {
  command: 'Running a command',
  edit: 'Editing files',
  delegation: 'Instructing a sub-agent',
  join: 'Waiting for a sub-agent',
  sleep: 'Sleeping',
  message: 'Writing',
  reasoning: 'Reasoning',
  compaction: 'Compacting its context',
};

/** Up to this minor version, a starting MCP server holds the model call back even after the prompt is in. */
const LAST_MINOR_BLOCKED_BY_MCP = 141;

export const foregroundTool = (turn: TurnState): OpenItem | undefined =>
  turn.items.find((item) => !item.isBackground && TOOL_ROLES.has(item.role));

export const foregroundItem = (turn: TurnState, role: Item['role']): OpenItem | undefined =>
  turn.items.find((item) => !item.isBackground && item.role === role);

/** The running sub-agent turns that this turn's open joins wait for. */
export function awaitedChildren(world: World, turn: TurnState): TurnState[] {
  const children: TurnState[] = [];
  for (const { role, span, isBackground } of turn.items) {
    if (role !== 'join' || isBackground) continue;
    const threadIds = span.childThreadIds?.length
      ? span.childThreadIds
      : (world.threads.get(turn.view.threadId)?.runningChildThreadIds ?? []);
    for (const threadId of threadIds) {
      const child = runningTurnOn(world, threadId);
      if (child) children.push(child);
    }
  }
  return children;
}

function hasWaitingDescendant(world: World, turn: TurnState): boolean {
  // A set, since agents can wait on each other in a ring. It visits what is added while it is walked.
  const descendants = new Set(awaitedChildren(world, turn));
  for (const descendant of descendants) {
    if (descendant.waits.length > 0) return true;
    for (const child of awaitedChildren(world, descendant)) descendants.add(child);
  }
  return false;
}

export function mcpServerHolding(
  world: World,
  turn: TurnState,
): SessionState['startingMcpServers'][number] | undefined {
  const session = ownerOf(world, turn);
  if (!session?.startingMcpServers.length || turn.view.timeToFirstOutputMs !== null) return undefined;
  const minor = Number(/^0\.(\d+)/.exec(session.view.codexVersion ?? '')?.[1] ?? Infinity);
  if (turn.hasInput && minor > LAST_MINOR_BLOCKED_BY_MCP) return undefined;
  return session.startingMcpServers.find(({ threadId = turn.view.threadId }) => threadId === turn.view.threadId);
}

export function whatIsItDoing(world: World, turn: TurnState): Doing {
  const [wait] = turn.waits;
  if (wait) return { part: 'waiting', label: WAIT_LABELS[wait.ask.kind], preview: wait.ask.preview };
  if (turn.isUnwatched) return { part: 'other', label: 'Running with no client subscribed' };
  if (turn.idle) return { part: 'other', label: 'Finishing' };
  // The command under review is open too, but has not begun to run.
  if (foregroundItem(turn, 'approval-review')) return { part: 'model', label: 'Reviewing an approval' };

  const tool = foregroundTool(turn);
  if (tool) {
    if (foregroundItem(turn, 'join') && hasWaitingDescendant(world, turn)) {
      return { part: 'waiting', label: 'Waiting with its sub-agent' };
    }
    return { part: 'tool', label: ITEM_LABELS[tool.role] ?? `Calling ${tool.span.name}`, preview: tool.span.preview };
  }

  const output = turn.items.findLast(
    ({ role, isBackground }) => !isBackground && (STREAMED_ROLES.has(role) || role === 'compaction'),
  );
  if (output) return { part: 'model', label: ITEM_LABELS[output.role] ?? output.role };
  if (foregroundItem(turn, 'hook')) return { part: 'other', label: 'Running a hook' };
  if (turn.finalAnswerAtMs !== undefined) return { part: 'other', label: 'Finishing' };
  if (!turn.hasBegun || foregroundItem(turn, 'input')) return { part: 'other', label: 'Starting' };
  if (mcpServerHolding(world, turn)) return { part: 'other', label: 'Waiting for an MCP server to start' };
  return { part: 'model', label: turn.retries?.silentSinceMs ? 'Retrying the model' : 'Waiting for the model' };
}

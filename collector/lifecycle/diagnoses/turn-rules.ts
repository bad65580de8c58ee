// To add a diagnosis: add its code to shared/model.ts, in its rank, and its rule to the table at the end.
import type { AskKind, TURN_DIAGNOSIS_CODES } from '../../../shared/model.ts';
import { awaitedChildren, foregroundItem, foregroundTool, mcpServerHolding } from '../activity.ts';
import { DEFAULT_DELAYS } from '../delays.ts';
import type { Ask, TurnState } from '../state.ts';
import { liveTurnsOn } from '../world.ts';
import { connectionLost } from './connection-lost.ts';
import {
  awaitingApproval,
  awaitingClient,
  awaitingInput,
  clientNotReading,
  type Finding,
  levelAfter,
  type Scene,
} from './finding.ts';

type TurnRule = (scene: Scene, turn: TurnState) => Finding | undefined;

const LOOP_FAILURES = 5;
/** A turn that has been silent for this long is no longer looping, and the notice must not hide that it is stuck. */
const LOOP_LAPSE_MS = DEFAULT_DELAYS.toolSilentStuckMs;

const oldestAsk = (turn: TurnState, kind: AskKind): Ask | undefined =>
  turn.waits.find(({ ask }) => ask.kind === kind)?.ask;
const who = ({ view }: TurnState): string => (view.parentTurnId === null ? 'Codex' : 'A sub-agent');

const answerIgnored: TurnRule = (_scene, turn) => {
  const { ask, ignoredAtMs } = turn.waits.find((wait) => wait.ignoredAtMs !== undefined) ?? {};
  if (ask?.id === undefined || ignoredAtMs === undefined) return undefined;
  const [asked, answered] = ask.id.startsWith('"') ? ['a string', ask.id.slice(1, -1)] : ['a number', `"${ask.id}"`];
  return {
    level: 'stuck',
    sinceMs: ignoredAtMs,
    cause: `The client answered ${ask.kind} request ${ask.id} with id ${answered}. Codex matches ids by type too, so it ignored the answer and is still waiting.`,
    quote: ask.preview,
    advice: `Make the client send the id back unchanged, as ${asked}. To get out now, interrupt the turn.`,
  };
};

const waitingOnSubagent: TurnRule = ({ world }, turn) => {
  let worst: Finding | undefined;
  for (const { view } of awaitedChildren(world, turn)) {
    const { diagnosis } = view;
    const causeTurnId = diagnosis?.causeTurnId ?? view.id;
    // Agents that wait on each other must not keep a diagnosis alive between them.
    const root = world.turns.get(causeTurnId)?.view.diagnosis;
    if (!diagnosis || !root || root.causeTurnId || (worst && (worst.level !== 'notice' || root.level === 'notice')))
      continue;
    const { level, sinceMs, quote, advice } = root;
    const cause = `Sub-agent turn ${causeTurnId} is holding it up. ${root.cause.replace(/^A sub-agent/, 'It')}`;
    worst = { level, sinceMs, cause, quote, advice, causeTurnId };
  }
  return worst;
};

const notStarted: TurnRule = (scene, turn) => {
  const { notStartedMs } = scene.world.delays;
  if (turn.hasBegun || !levelAfter(scene, turn.view.startedAtMs, notStartedMs)) return undefined;
  return {
    level: 'stuck',
    sinceMs: turn.view.startedAtMs,
    cause:
      turn.codexTurnId === undefined
        ? 'The client asked for a turn, and Codex has neither answered nor started it.'
        : 'Codex accepted the turn but has not started it.',
    advice: "Look for an older unanswered request or an overload in the session's signals, then send the turn again.",
  };
};

const mcpStarting: TurnRule = (scene, turn) => {
  const holder = mcpServerHolding(scene.world, turn);
  const sinceMs = Math.max(holder?.sinceMs ?? 0, turn.view.startedAtMs);
  if (!holder || !levelAfter(scene, sinceMs, scene.world.delays.mcpStartingMs)) return undefined;
  return {
    level: 'notice',
    sinceMs,
    cause: `The MCP server ${holder.server} is still starting, and the turn is waiting for it.`,
    advice: 'Wait for its start-up timeout, or fix or disable it in config.toml.',
  };
};

const modelRetrying: TurnRule = (scene, { retries }) => {
  if (retries?.silentSinceMs === undefined) return undefined;
  const { retryingNoticeMs, retryingStuckMs } = scene.world.delays;
  const level = levelAfter(scene, retries.silentSinceMs, retries.count > 1 ? 0 : retryingNoticeMs, retryingStuckMs);
  return (
    level && {
      level,
      sinceMs: retries.silentSinceMs,
      cause: `The model's stream failed (${retries.kind}) and Codex is on retry ${retries.count}, with no output since.`,
      quote: retries.message,
      advice: "Check the network and the provider's status. The turn fails if the retries run out.",
    }
  );
};

const completionMissing: TurnRule = (scene, turn) => {
  const isDone = turn.idle || (turn.finalAnswerAtMs !== undefined && turn.view.activity?.part === 'other');
  const sinceMs = Math.max(turn.progressAtMs, turn.finalAnswerAtMs ?? turn.idle?.atMs ?? 0);
  if (!isDone || turn.isUnwatched || foregroundItem(turn, 'hook')) return undefined;
  if (!levelAfter(scene, sinceMs, scene.world.delays.completionMissingMs)) return undefined;
  const evidence =
    turn.finalAnswerAtMs === undefined ? 'The thread is no longer active' : 'The final answer has arrived';
  return {
    level: 'stuck',
    sinceMs,
    cause: `${evidence} and nothing is open, but turn/completed has not come.`,
    advice:
      'The work is most likely done. A client that waits for turn/completed will hang: interrupt the turn or restart the client.',
  };
};

const looping: TurnRule = ({ nowMs }, { failures, progressAtMs }) => {
  if (!failures || failures.count < LOOP_FAILURES || nowMs - progressAtMs >= LOOP_LAPSE_MS) return undefined;
  return {
    level: 'notice',
    sinceMs: failures.sinceMs,
    cause: `The same command has failed ${failures.count} times running, with no file change between.`,
    quote: failures.preview,
    advice: 'Steer the turn or interrupt it, unless it is waiting for something outside to come up.',
  };
};

/** Silence is judged only where we would hear of any work. */
function silence(
  scene: Scene,
  turn: TurnState,
  noticeMs: number,
  stuckMs: number,
): Pick<Finding, 'level' | 'sinceMs'> | undefined {
  const { unseenEvents, quietFromMs, blockedSinceMs } = scene.session;
  if (turn.isUnwatched || blockedSinceMs !== undefined || unseenEvents.some((type) => type.startsWith('item-')))
    return undefined;
  const sinceMs = Math.max(turn.progressAtMs, quietFromMs);
  const level = levelAfter(scene, sinceMs, noticeMs, stuckMs);
  return level && { level, sinceMs };
}

const toolSilent: TurnRule = (scene, turn) => {
  const tool = foregroundTool(turn) ?? foregroundItem(turn, 'hook');
  const part = turn.view.activity?.part;
  if (!tool || tool.role === 'sleep' || part === 'waiting' || part === 'model') return undefined;
  const { toolSilentNoticeMs, toolSilentStuckMs } = scene.world.delays;
  const isOutputHidden = tool.role === 'command' && scene.session.unseenEvents.includes('command-output');
  const silent = silence(scene, turn, toolSilentNoticeMs, isOutputHidden ? Infinity : toolSilentStuckMs);
  if (!silent || awaitedChildren(scene.world, turn).length > 0) return undefined;
  const subject =
    tool.role === 'command' ? 'A command' : `The ${tool.role === 'hook' ? 'hook' : 'tool'} ${tool.span.name}`;
  const quiet = tool.span.deltas ? 'its output has stopped' : 'has printed nothing';
  return {
    ...silent,
    cause:
      tool.role === 'join'
        ? 'It is waiting for a sub-agent, but none is running.'
        : `${subject} is still running and ${isOutputHidden ? 'the client has opted out of its output' : quiet}.`,
    quote: tool.span.preview,
    advice:
      'A quiet build looks like this too. If it should be done by now, check whether it waits for input, or interrupt the turn.',
  };
};

const modelSilent: TurnRule = (scene, turn) => {
  if (turn.view.activity?.part !== 'model') return undefined;
  const { delays } = scene.world;
  const background = liveTurnsOn(scene.world, turn.view.threadId)
    .flatMap(({ items, loss }) => (loss ? [] : items))
    .findLast(({ role, isBackground }) => role === 'command' && isBackground);
  const silent = background
    ? silence(scene, turn, delays.toolSilentNoticeMs, delays.toolSilentStuckMs)
    : silence(scene, turn, delays.modelSilentNoticeMs, delays.modelSilentStuckMs);
  return (
    silent && {
      ...silent,
      cause: background
        ? 'Nothing has arrived from the model. It may be polling a command that is running in the background.'
        : 'Nothing has arrived from the model, and no tool is running.',
      quote: background?.span.preview,
      advice:
        'Long reasoning and hidden HTTP retries look like this too. If it lasts, check the provider, or interrupt and resend.',
    }
  );
};

/** In the order of `TURN_DIAGNOSIS_CODES`: the first that holds is the turn's diagnosis. */
export const TURN_RULES: Record<(typeof TURN_DIAGNOSIS_CODES)[number], TurnRule> = {
  'connection-lost': connectionLost,
  'answer-ignored': answerIgnored,
  'client-not-reading': clientNotReading,
  'awaiting-approval': (_scene, turn) => awaitingApproval(oldestAsk(turn, 'approval'), who(turn)),
  'awaiting-input': (_scene, turn) => awaitingInput(oldestAsk(turn, 'input'), who(turn)),
  'awaiting-client': (scene, turn) => awaitingClient(scene, oldestAsk(turn, 'client')),
  'waiting-on-subagent': waitingOnSubagent,
  'not-started': notStarted,
  'mcp-starting': mcpStarting,
  'model-retrying': modelRetrying,
  'completion-missing': completionMissing,
  looping,
  'tool-silent': toolSilent,
  'model-silent': modelSilent,
};

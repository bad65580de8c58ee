// Trouble that no turn can carry, because none exists yet or none is running.
import { plural } from '../../../shared/format.ts';
import type { AskKind, DiagnosisCode } from '../../../shared/model.ts';
import { AFTERMATH_MS } from '../delays.ts';
import type { Ask } from '../state.ts';
import { runningTurnsOf } from '../world.ts';
import {
  awaitingApproval,
  awaitingClient,
  awaitingInput,
  clientNotReading,
  DISMISSED_UNTIL_MS,
  exitOf,
  type Finding,
  type Scene,
} from './finding.ts';

type SessionRule = (scene: Scene) => Finding | undefined;

/** What a terminal or a supervisor sends, and what a shell makes of it. */
const ORDERLY_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const ORDERLY_EXIT_CODES = [0, 129, 130, 143];

const looseAsk = ({ session }: Scene, kind: AskKind): Ask | undefined =>
  session.looseAsks.find((ask) => ask.kind === kind);

const serverFailed: SessionRule = ({ session, nowMs }) => {
  const { ending, endedAtMs, diagnosis } = session.view;
  if (session.hasLostTurns) return undefined;
  if (session.outputEndedAtMs !== undefined) {
    return {
      level: 'stuck',
      sinceMs: session.outputEndedAtMs,
      cause: "Codex's output ended while its process lived on.",
      advice: 'Restart the client, which can get no more replies.',
    };
  }
  if (!ending || endedAtMs === null || nowMs - endedAtMs >= AFTERMATH_MS) return undefined;
  const isOrderly = ending.signal
    ? ORDERLY_SIGNALS.includes(ending.signal)
    : ORDERLY_EXIT_CODES.includes(ending.exitCode ?? 0);
  const isOwnDoing = ending.closedBy === 'server' || session.endedBeforeHandshake;
  if (isOrderly || !isOwnDoing || diagnosis?.mutedUntilMs === DISMISSED_UNTIL_MS) return undefined;
  return {
    level: 'stuck',
    sinceMs: endedAtMs,
    cause: `Codex ${exitOf(ending)}${session.endedBeforeHandshake ? ' before it answered initialize' : ''}.`,
    quote: ending.stderr,
    advice: ending.stderr
      ? 'Fix what its stderr names, then start the client again.'
      : 'Run the same command in a terminal to see why.',
  };
};

const idleClientNotReading: SessionRule = (scene) => {
  const finding = clientNotReading(scene);
  return finding && runningTurnsOf(scene.world, scene.session).length === 0 ? finding : undefined;
};

const requestsUnanswered: SessionRule = ({ session }) => {
  if (session.view.openRequestCount === 0) return undefined;
  const unanswered = Object.values(session.requests).filter(({ unansweredAtMs }) => unansweredAtMs !== undefined);
  // Without these the client can do nothing. Other requests can go unanswered while the work goes on.
  const blocking = unanswered.filter(({ intent }) => intent === 'initialize' || intent === 'open-thread');
  const oldest = blocking[0] ?? unanswered[0];
  if (!oldest) return undefined;
  const count = unanswered.filter(({ method }) => method === oldest.method).length;
  const others = unanswered.length > count ? `, nor ${plural(unanswered.length - count, 'other request')}` : '';
  const server = session.startingMcpServers[0]?.server;
  return {
    level: blocking.length > 0 ? 'stuck' : 'notice',
    sinceMs: oldest.atMs,
    cause: `Codex has not answered ${plural(count, `${oldest.method} request`)}${others}.${server ? ` The MCP server ${server} is still starting.` : ''}`,
    advice:
      oldest.intent === 'open-thread'
        ? 'A required MCP server that hangs at start-up does this: check the servers in config.toml.'
        : 'The reply may never come, so the client needs a timeout. Codex drops requests when overloaded, and ignores an interrupt of a turn that has ended.',
  };
};

const turnRefused: SessionRule = ({ session: { refusal, view }, nowMs }) => {
  if (!refusal || nowMs - refusal.atMs >= AFTERMATH_MS) return undefined;
  if (view.ending && view.diagnosis?.mutedUntilMs === DISMISSED_UNTIL_MS) return undefined;
  return {
    level: 'notice',
    sinceMs: refusal.atMs,
    cause: `Codex refused to start a turn (error ${refusal.code}).`,
    quote: refusal.message,
    advice: 'Fix the request in the client and send it again.',
  };
};

/** The first that holds is the session's diagnosis. */
export const SESSION_RULES: [DiagnosisCode, SessionRule][] = [
  ['server-failed', serverFailed],
  ['client-not-reading', idleClientNotReading],
  ['awaiting-approval', (scene) => awaitingApproval(looseAsk(scene, 'approval'), 'Codex')],
  ['awaiting-input', (scene) => awaitingInput(looseAsk(scene, 'input'), 'Codex')],
  ['awaiting-client', (scene) => awaitingClient(scene, looseAsk(scene, 'client'))],
  ['requests-unanswered', requestsUnanswered],
  ['turn-refused', turnRefused],
];

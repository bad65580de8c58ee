import type { EventOf } from '../../../shared/events.ts';
import { LIMITS } from '../../../shared/limits.ts';
import { type Diagnosis, type DiagnosisCode, type Thread, TURN_DIAGNOSIS_CODES } from '../../../shared/model.ts';
import { nextSpanId } from '../ids.ts';
import { exportInTurn } from '../spans.ts';
import type { SessionState, TurnState } from '../state.ts';
import { isRunning, ownerOf, parentNowRunning, saveSession, saveTurn, type World } from '../world.ts';
import { awaitingApproval, awaitingInput, type Finding, type Scene } from './finding.ts';
import { SESSION_RULES } from './session-rules.ts';
import { TURN_RULES } from './turn-rules.ts';

const isSameEpisode = (a: Diagnosis | null, b: Diagnosis | null): boolean =>
  a?.code === b?.code && a?.sinceMs === b?.sinceMs;

/** Gives back `current` itself when nothing has changed. A dismissal lasts for as long as its episode. */
function revise(current: Diagnosis | null, code: DiagnosisCode, finding: Finding): Diagnosis {
  const { cause, quote, advice, level, sinceMs } = finding;
  const isOngoing = current?.code === code && current.sinceMs === sinceMs;
  if (isOngoing && current.level === level && current.cause === cause && current.quote === quote) return current;
  const message = quote ? `${cause.slice(0, -1)}: “${quote}”. ${advice}` : `${cause} ${advice}`;
  return { code, ...finding, message, mutedUntilMs: isOngoing ? current.mutedUntilMs : undefined };
}

function findTurnDiagnosis(scene: Scene, turn: TurnState): Diagnosis | null {
  if (!isRunning(turn) && !turn.loss) return null;
  for (const code of TURN_DIAGNOSIS_CODES) {
    const finding = TURN_RULES[code](scene, turn);
    if (!finding) continue;
    // Only the connection's own trouble is certain for a turn that may be over.
    const isDoubtful = turn.mayEndUnseen && code !== 'connection-lost' && code !== 'client-not-reading';
    if (isDoubtful && finding.level === 'stuck') finding.level = 'notice';
    return revise(turn.view.diagnosis, code, finding);
  }
  return null;
}

export function diagnoseTurn(world: World, turn: TurnState, nowMs: number): void {
  const session = ownerOf(world, turn);
  if (!session) return;
  const former = turn.view.diagnosis;
  const diagnosis = findTurnDiagnosis({ world, session, nowMs }, turn);
  if (diagnosis === former) return;
  turn.view.diagnosis = diagnosis;
  saveTurn(world, turn);

  const isOngoing = isSameEpisode(former, diagnosis);
  if (former && !isOngoing) {
    turn.pastDiagnoses.push({ ...former, untilMs: Math.max(former.sinceMs, nowMs) });
    if (turn.pastDiagnoses.length > LIMITS.markersPerTurn) turn.pastDiagnoses.shift();
  }
  // A stuck turn has not ended, so no span of its own would tell a backend of it.
  const hasWorsened = diagnosis?.level === 'stuck' && former?.level !== 'stuck';
  if (!diagnosis || (isOngoing && !hasWorsened)) return;
  const { code: name, level, message: preview } = diagnosis;
  exportInTurn(world, turn, {
    id: nextSpanId(turn),
    kind: 'diagnosis',
    name,
    level,
    preview,
    startMs: nowMs,
    endMs: nowMs + 1,
  });
}

export function diagnoseWithAncestors(world: World, turn: TurnState, nowMs: number): void {
  for (let link: TurnState | undefined = turn; link; link = parentNowRunning(world, link))
    diagnoseTurn(world, link, nowMs);
}

function findSessionDiagnosis(scene: Scene): Diagnosis | null {
  for (const [code, rule] of SESSION_RULES) {
    const finding = rule(scene);
    if (finding) return revise(scene.session.view.diagnosis, code, finding);
  }
  return null;
}

export function diagnoseSession(world: World, session: SessionState, nowMs: number): void {
  const diagnosis = findSessionDiagnosis({ world, session, nowMs });
  if (diagnosis === session.view.diagnosis) return;
  session.view.diagnosis = diagnosis;
  saveSession(world, session);
}

/** All that can be said of a thread of which we see only the status. */
export function statusOnlyDiagnosis(thread: Thread, { waitingOn, atMs }: EventOf<'thread-status'>): Diagnosis | null {
  if (!waitingOn) return null;
  const code = `awaiting-${waitingOn}` as const;
  if (thread.diagnosis?.code === code) return thread.diagnosis;
  const finding = (waitingOn === 'approval' ? awaitingApproval : awaitingInput)({ kind: waitingOn, atMs }, 'Codex');
  if (!finding) return null;
  if (thread.status !== 'active') finding.cause += ' It was waiting when first seen, so it may have been for longer.';
  return revise(null, code, finding);
}

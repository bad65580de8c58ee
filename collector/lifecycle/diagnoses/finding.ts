import type { Diagnosis, DiagnosisLevel, SessionEnding } from '../../../shared/model.ts';
import type { Ask, SessionState } from '../state.ts';
import type { World } from '../world.ts';

/** What a rule says when it holds. `cause` and `advice` are exported, so only `quote` may hold session text. */
export type Finding = Pick<Diagnosis, 'level' | 'sinceMs' | 'cause' | 'quote' | 'advice' | 'causeTurnId'>;

export const DISMISSED_UNTIL_MS = Number.MAX_SAFE_INTEGER;

export type Scene = { world: World; session: SessionState; nowMs: number };

/** How far something that began at `sinceMs` has got. Time before the machine woke does not count. */
export function levelAfter(
  { session, nowMs }: Scene,
  sinceMs: number,
  noticeMs: number,
  stuckMs = Infinity,
): DiagnosisLevel | undefined {
  const elapsedMs = nowMs - Math.max(sinceMs, session.quietFromMs);
  if (elapsedMs >= stuckMs) return 'stuck';
  return elapsedMs >= noticeMs ? 'notice' : undefined;
}

export function exitOf({ exitCode, signal }: SessionEnding): string | undefined {
  const exit = exitCode === undefined ? undefined : `exited with code ${exitCode}`;
  if (!signal) return exit;
  return exit ? `got ${signal} and ${exit}` : `was ended by ${signal}`;
}

const nameOf = ({ method, id }: Ask): string => `${method} (id ${id})`;

export function awaitingApproval(ask: Ask | undefined, who: string): Finding | undefined {
  return (
    ask && {
      level: 'needs-you',
      sinceMs: ask.atMs,
      cause: `${who} is waiting for approval.`,
      quote: ask.preview,
      advice:
        ask.id === undefined
          ? 'Open the thread in its client, and approve or decline there.'
          : `Approve or decline it in the client. If the client shows no prompt, it has not handled ${nameOf(ask)}: interrupt the turn.`,
    }
  );
}

export function awaitingInput(ask: Ask | undefined, who: string): Finding | undefined {
  return (
    ask && {
      level: 'needs-you',
      sinceMs: ask.atMs,
      cause: `${who} is waiting for an answer to a question.`,
      quote: ask.preview,
      advice: 'Answer it in the client.',
    }
  );
}

export function awaitingClient(scene: Scene, ask: Ask | undefined): Finding | undefined {
  const { awaitingClientNoticeMs, awaitingClientStuckMs } = scene.world.delays;
  const level = ask && levelAfter(scene, ask.atMs, awaitingClientNoticeMs, awaitingClientStuckMs);
  return (
    level && {
      level,
      sinceMs: ask.atMs,
      cause: `The client has not answered Codex's request ${nameOf(ask)}.`,
      quote: ask.preview,
      advice: 'Check that the client handles this method. Codex waits for as long as it takes.',
    }
  );
}

export function clientNotReading({ world, session: { blockedSinceMs }, nowMs }: Scene): Finding | undefined {
  if (blockedSinceMs === undefined || nowMs - blockedSinceMs < world.delays.clientNotReadingMs) return undefined;
  return {
    level: 'stuck',
    sinceMs: blockedSinceMs,
    cause: "The client has stopped reading Codex's output.",
    advice: 'Check whether the client is frozen or suspended. Messages are piling up behind it.',
  };
}

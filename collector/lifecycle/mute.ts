import type { MuteRequest } from '../../shared/api.ts';
import type { Diagnosis } from '../../shared/model.ts';
import { DISMISSED_UNTIL_MS } from './diagnoses/finding.ts';
import { saveSession, saveThread, saveTurn, type World } from './world.ts';

/** False when the subject has no diagnosis that asks for attention now. */
export function mute(world: World, { subject, id, forMs }: MuteRequest, nowMs: number): boolean {
  const mutedUntilMs = forMs === undefined ? DISMISSED_UNTIL_MS : nowMs + forMs;
  const muteIn = <State extends { view: { diagnosis: Diagnosis | null } }>(
    state: State | undefined,
    save: (world: World, state: State) => void,
  ): boolean => {
    if (!state?.view.diagnosis) return false;
    state.view.diagnosis.mutedUntilMs = mutedUntilMs;
    save(world, state);
    return true;
  };
  if (subject === 'session') return muteIn(world.sessions.get(id), saveSession);
  if (subject === 'thread') return muteIn(world.threads.get(id), saveThread);
  // A parent that waits on its sub-agent is listed as that sub-agent.
  return muteIn(world.turns.get(world.turns.get(id)?.view.diagnosis?.causeTurnId ?? id), saveTurn);
}

import type { EventOf } from '../../shared/events.ts';
import { raiseSignal, withdrawSignal } from './signals.ts';
import type { SessionState } from './state.ts';
import { turnsOf, type World } from './world.ts';

type LoggedWarning = Omit<EventOf<'log'>, 'type'>;

/** Stderr and Codex's log database hold the same lines, and either may miss some: the count is the larger one. */
export function onLogged(
  world: World,
  session: SessionState,
  warning: LoggedWarning,
  source: 'stderr' | 'database',
): void {
  const { kind, atMs, detail } = warning;
  const counts = session.codexLog.counts[kind] ?? { stderr: 0, database: 0 };
  session.codexLog.counts[kind] = counts;
  const countedBefore = Math.max(counts.stderr, counts.database);
  counts[source] += warning.count;
  const count = counts[source] - countedBefore;
  if (count <= 0) return;

  const turnsHit = turnsOf(world, session).filter(
    ({ view, loss }) => view.startedAtMs <= atMs && (loss || atMs <= (view.endedAtMs ?? atMs)),
  );
  const inferred = session.view.signals.find((signal) => signal.kind === kind && signal.evidence === 'inferred');
  if (inferred) withdrawSignal(world, session, { kind, atMs: inferred.lastAtMs }, turnsHit);
  raiseSignal(world, session, { kind, evidence: 'reported', atMs, detail, count }, turnsHit);
}

import { plural } from '../../../shared/format.ts';
import { AFTERMATH_MS } from '../delays.ts';
import type { TurnState } from '../state.ts';
import { DISMISSED_UNTIL_MS, exitOf, type Finding, type Scene } from './finding.ts';

function whoClosed({ ending, isOutputEnded }: NonNullable<TurnState['loss']>, isStdio: boolean): string {
  const exit = exitOf(ending);
  if (isOutputEnded) return "Codex's output ended mid-turn while its process lived on";
  if (ending.closedBy === 'tap') return 'The tap disappeared mid-turn: it was killed, or its machine went away';
  if (ending.closedBy === 'server') return `Codex ${exit ?? 'closed the connection'} mid-turn`;
  if (ending.signal) return `The client stopped Codex mid-turn: it ${exit}`;
  if (!isStdio) return 'The client closed the connection mid-turn';
  return `The client closed Codex's stdin mid-turn${exit ? `, so Codex ${exit}` : ''}`;
}

export function connectionLost({ session, nowMs }: Scene, turn: TurnState): Finding | undefined {
  const { loss, view, applied } = turn;
  if (!loss) return undefined;
  const sinceMs = view.endedAtMs ?? nowMs;
  const isStdio = session.view.mode === 'stdio';
  const isPast =
    turn.isFollowed ||
    nowMs - sinceMs >= AFTERMATH_MS ||
    view.diagnosis?.mutedUntilMs === DISMISSED_UNTIL_MS ||
    (view.diagnosis?.code === 'connection-lost' && view.diagnosis.level === 'notice') ||
    view.kind === 'housekeeping';
  const label = loss.activity?.label ?? 'Running';
  const hasApplied = applied.commands + applied.edits > 0;
  const effects = hasApplied
    ? `It had already run ${plural(applied.commands, 'command')} and applied ${plural(applied.edits, 'edit')}.`
    : 'It had finished no command or edit.';
  const quotes = [
    loss.ending.stderr,
    loss.activity?.preview && `open: ${loss.activity.preview}`,
    applied.latest.length > 0 && `last done: ${applied.latest.join('; ')}`,
  ];
  const resume = isStdio ? 'resume the thread' : 'resume the thread: the turn may still be running';
  return {
    level: isPast ? 'notice' : 'stuck',
    sinceMs,
    cause: `${whoClosed(loss, isStdio)}. The turn was ${label.charAt(0).toLowerCase()}${label.slice(1)}, and its outcome is unknown. ${effects}`,
    quote: quotes.filter(Boolean).join(' | ') || undefined,
    advice: hasApplied ? `Check what it changed, then ${resume}.` : `To go on, ${resume}.`,
  };
}

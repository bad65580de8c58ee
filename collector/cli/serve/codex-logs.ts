import { onLogged } from '../../lifecycle/logged-signals.ts';
import type { SessionState } from '../../lifecycle/state.ts';
import { saveSession, type World } from '../../lifecycle/world.ts';
import { type CodexLogRow, readCodexWarnings } from '../../store/codex-log.ts';
import { classifyLogMessage } from '../../tap/log-lines.ts';

function newWarnings({ codexLog: { codexHome = '', pids, lastRowId }, view }: SessionState): CodexLogRow[] {
  try {
    return readCodexWarnings(codexHome, { pids, sinceMs: view.startedAtMs, afterRowId: lastRowId });
  } catch {
    // Absent, busy or changed in shape: inference stands alone, and `doctor` says why.
    return [];
  }
}

/** Looks up Codex's own word on the sessions whose wire has shown trouble. */
export function readCodexLogs(world: World, nowMs: number): void {
  for (const session of world.sessions.values()) {
    const { codexLog } = session;
    if (codexLog.readUntilMs === undefined) continue;
    for (const { id, atMs, message } of newWarnings(session)) {
      codexLog.lastRowId = id;
      const warning = classifyLogMessage(message);
      if (warning) onLogged(world, session, { ...warning, atMs, count: 1 }, 'database');
    }
    if (nowMs >= codexLog.readUntilMs) codexLog.readUntilMs = undefined;
    saveSession(world, session);
  }
}

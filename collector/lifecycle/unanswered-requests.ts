import { turnsHitBy } from './request-spans.ts';
import { raiseSignal } from './signals.ts';
import type { OpenRequest, SessionState } from './state.ts';
import type { World } from './world.ts';

/** Codex answers a thread's requests one by one, so an older open one may be what holds this one up. */
function unansweredDetail(request: OpenRequest, older?: OpenRequest): string {
  const detail = `Codex has not answered ${request.method} (id ${request.id}).`;
  if (older) return `${detail} It may be queued behind ${older.method} (id ${older.id}) on the same thread.`;
  return request.intent === 'interrupt'
    ? `${detail} It is known not to answer for a turn that has already ended.`
    : detail;
}

export function flagUnansweredRequests(world: World, session: SessionState, nowMs: number): void {
  // Replies cannot be seen while the client is not reading them.
  if (session.view.openRequestCount === 0 || session.blockedSinceMs !== undefined) return;
  const oldestByThread = new Map<string | undefined, OpenRequest>();
  for (const request of Object.values(session.requests)) {
    const atMs = Math.max(request.atMs, session.quietFromMs) + world.delays.unansweredRequestMs;
    if (atMs > nowMs) return;
    if (request.isLongLived) continue;
    const older = oldestByThread.get(request.threadId);
    if (!older && request.threadId !== undefined) oldestByThread.set(request.threadId, request);
    if (request.unansweredAtMs !== undefined) continue;
    request.unansweredAtMs = atMs;
    const detail = unansweredDetail(request, older);
    raiseSignal(
      world,
      session,
      { kind: 'unanswered-request', evidence: 'inferred', atMs, detail },
      turnsHitBy(world, request),
    );
  }
}

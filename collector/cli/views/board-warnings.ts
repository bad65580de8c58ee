// What deserves a look without being a diagnosis.
import type { Board, Health } from '../../../shared/api.ts';
import { formatCount, formatDuration, plural } from '../../../shared/format.ts';
import { contextUse, rateLimitUse } from '../../../shared/headroom.ts';
import type { Session, Thread } from '../../../shared/model.ts';
import { ago, joined, originOf } from './words.ts';

export function boardWarnings({ sessions, threads, health, nowMs }: Board): string[] {
  const warnings = [
    ...healthWarnings(health, nowMs),
    ...sessions.flatMap((session) => sessionWarnings(session, nowMs)),
    ...threads.flatMap(contextWarnings),
  ];
  // Sessions of one client and account report the same rate limit.
  return [...new Set(warnings)];
}

function* healthWarnings({ storeError, export: exported }: Health, nowMs: number): Generator<string> {
  if (storeError) yield `The store cannot be written, so all this may be out of date: ${storeError}`;
  if (exported.lastError) {
    const { message, atMs } = exported.lastError;
    const backlog = plural(exported.backlogSpans, 'span');
    yield `The export to ${exported.endpoint} failed ${ago(atMs, nowMs)}, with ${backlog} waiting: ${message}`;
  }
  if (exported.lostSpans) yield `${plural(exported.lostSpans, 'span')} never reached the tracing backend.`;
}

export function sessionWarnings(session: Session, nowMs: number): string[] {
  const origin = originOf(session);
  const warnings = session.rateLimits.flatMap((limit) => {
    const use = rateLimitUse(limit, nowMs);
    if (!use?.isNearEnd) return [];
    const reset = limit.resetsAtMs ? `, and resets in ${formatDuration(limit.resetsAtMs - nowMs)}` : '';
    return `The ${limit.name} rate limit is ${Math.floor(use.percent)}% used${reset} (${origin}).`;
  });
  if (session.noContactSinceMs !== null) {
    const silence = formatDuration(nowMs - session.noContactSinceMs);
    warnings.push(`No contact for ${silence}, so what is shown of this session may be out of date (${origin}).`);
  }
  if (session.signals.length) {
    const counts = session.signals.map(({ count, kind, evidence }) => `${count} ${kind} (${evidence})`);
    warnings.push(`Signs of overload or loss: ${counts.join(', ')}. See \`turnscope signals\` (${origin}).`);
  }
  return warnings;
}

export function contextWarnings(thread: Thread): string[] {
  const use = contextUse(thread);
  if (!thread.context || !use?.isNearEnd) return [];
  const tokens = `${formatCount(thread.context.usedTokens)} of ${formatCount(thread.context.windowTokens)} tokens`;
  return [
    `The context window is ${use.percent}% full, at ${tokens} (${joined(thread.project, thread.name ?? `thread ${thread.id}`)}).`,
  ];
}

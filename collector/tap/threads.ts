import type { Fact } from './event-queue.ts';
import type { Privacy } from './privacy.ts';
import { fieldsOf, nameOf, pathOf, textOf } from './wire-values.ts';

/** Values of `threadSource` for threads that Codex runs for itself. */
const INTERNAL_SOURCES = new Set(['thread_title', 'memory_consolidation', 'guardian_review']);

export function readThread(value: unknown, privacy: Privacy): Extract<Fact, { type: 'thread' }> | undefined {
  const thread = fieldsOf<'Thread'>(value);
  const threadId = nameOf(thread.id);
  if (!threadId) return undefined;
  const parentThreadId = nameOf(thread.parentThreadId);
  const isEphemeral = privacy.learn(threadId, thread.ephemeral === true, parentThreadId);
  return {
    type: 'thread',
    threadId,
    name: privacy.preview(threadId, textOf(thread.name)),
    cwd: pathOf(thread.cwd),
    branch: nameOf(fieldsOf<'GitInfo'>(thread.gitInfo).branch),
    model: nameOf(thread.model),
    provider: nameOf(thread.modelProvider),
    isEphemeral,
    parentThreadId,
    isInternal: INTERNAL_SOURCES.has(textOf(thread.threadSource) ?? '') || undefined,
  };
}

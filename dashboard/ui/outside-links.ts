// Session text on its way out of the page: into a shell, or into another site's address.

/** Null for an id that would need quoting, since no quoting is safe in every shell. Codex's ids are UUIDs. */
export const resumeCommand = (threadId: string): string | null =>
  /^\w[\w.-]*$/.test(threadId) ? `codex resume ${threadId}` : null;

export const traceUrl = (template: string | null | undefined, traceId: string): string | null =>
  template && /^https?:\/\//i.test(template) ? template.replaceAll('{traceId}', encodeURIComponent(traceId)) : null;

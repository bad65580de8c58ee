export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    if (value !== undefined && value !== '') search.set(name, String(value));
  }
  return search.size ? `${path}?${search}` : path;
}

/** The page of a turn, thread or session. Its data is at the same path under `/api`. */
export const pathOf = (subject: 'turn' | 'thread' | 'session', id: string): string =>
  `/${subject}s/${encodeURIComponent(id)}`;

/** A number from the address bar, where anything may have been typed. */
export const wholeNumberIn = (text: string | undefined): number | undefined =>
  text && /^\d{1,14}$/.test(text) ? Number(text) : undefined;

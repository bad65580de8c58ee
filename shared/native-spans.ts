/** One of the few spans of Codex's own trace that we keep, reduced to ids and times. It holds no content. */
export type NativeSpan = { id: string; parentId: string; startMs: number; endMs: number } & (
  | /** One try at a model call. It lasts until the call's tools are done too. */
  { role: 'attempt'; turnId: string }
  /** Ends when the model's stream did. */
  | { role: 'stream' }
  | { role: 'http'; requests: { startMs: number; endMs: number; status?: number }[] }
  /** Only ties the others to their attempt. */
  | { role: 'link' }
);

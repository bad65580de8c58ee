/** Every bound on input and memory. docs/privacy.md states them for users. */
export const LIMITS = {
  /** A longer line is relayed without being read. */
  frameBytes: 64 * 1024 * 1024,
  /** After decompression. */
  bodyBytes: 16 * 1024 * 1024,
  /** Of all the bodies that are being received at one time. */
  arrivingBytes: 64 * 1024 * 1024,
  jsonDepth: 64,
  /** In one body. */
  jsonValues: 500_000,
  eventsPerBatch: 20_000,
  /** Ids, methods and other names. */
  nameChars: 256,
  previewChars: 400,
  pathChars: 4096,
  /** Opt-outs, child threads and other short lists in one event. */
  listItems: 500,
  spansPerTurn: 200_000,
  openSpansPerTurn: 1000,
  markersPerTurn: 100,
  /** A turn and its sub-agents, in one waterfall. */
  turnsPerTree: 5000,
  /** In each direction. */
  openRequestsPerSession: 10_000,
  liveTurnsPerSession: 10_000,
  /** Held in memory: in use, or idle for less than an hour. */
  liveThreads: 100_000,
  openSessions: 5000,
  liveViewers: 100,
  pageRows: 1000,
} as const;

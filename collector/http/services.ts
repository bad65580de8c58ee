import type { BoardSource } from '../engine/board.ts';
import type { Engine } from '../engine/engine.ts';
import type { Access } from './access.ts';

/** All that the routes need of the running collector. */
export type Services = {
  engine: Engine;
  board: BoardSource;
  access: Access;
  /** Equal to a tap's when that tap is local. */
  locality: string;
  dashboardFolder: string;
  /** Takes a parsed OTLP/JSON request from Codex's own exporter. */
  takeNativeSpans: (request: unknown) => void;
  scrapeMetrics: () => Promise<string>;
  /** Drains the spool and gives the export its try. */
  flush: () => Promise<void>;
  forgetSpooled: (filter: { threadIds: string[] } | { beforeMs: number }) => void;
  stop: () => void;
  log: (line: string) => void;
};

import type { ForgetRequest } from '../../shared/forgetting.ts';
import type { BoardSource } from '../engine/board.ts';
import type { Engine } from '../engine/engine.ts';
import type { Intake } from '../engine/intake.ts';
import type { Access } from './access.ts';

/** All that the routes need of the running collector. */
export type Services = {
  engine: Engine;
  board: BoardSource;
  access: Access;
  intake: Intake;
  storeFile: string;
  dashboardFolder: string;
  /** Takes a parsed OTLP/JSON request from Codex's own exporter. */
  takeNativeSpans: (request: unknown) => void;
  scrapeMetrics: () => Promise<string>;
  /** Drains the spool and gives the export its try. */
  flush: () => Promise<void>;
  /** Resolves with how many turns went. */
  forget: (request: ForgetRequest) => Promise<number>;
  stop: () => void;
  log: (line: string) => void;
};

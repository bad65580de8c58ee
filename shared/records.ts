// What the lifecycle hands to the store. A record is plain JSON; the store reads only the fields named here.
import type { Finished } from './finished.ts';
import type { PastDiagnosis, Rpc, Session, Span, Thread, Turn } from './model.ts';

/** A live record is held in memory and loaded again at start. */
export type SessionRecord = { view: Session; isLive: boolean };
export type ThreadRecord = { view: Thread; isLive: boolean; activeAtMs: number };
export type TurnRecord = { view: Turn; isLive: boolean; pastDiagnoses: PastDiagnosis[] };

/** A stretch of time during which one more turn was running, or waiting. */
export type LoadInterval = { part: 'running' | 'waiting'; fromMs: number; toMs: number };

/** Everything since the last commit. It is stored in one transaction. */
export type Changes<SessionType = SessionRecord, ThreadType = ThreadRecord, TurnType = TurnRecord> = Omit<
  Finished,
  'spans'
> & {
  sessions: Set<SessionType>;
  threads: Set<ThreadType>;
  turns: Set<TurnType>;
  removedTurnIds: string[];
  spansByTurn: Map<TurnType, Span[]>;
  rpcs: { sessionId: string; rpc: Rpc }[];
  load: LoadInterval[];
  exports: Finished['spans'];
};

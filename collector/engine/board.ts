import type { Board, Health } from '../../shared/api.ts';
import type { Turn } from '../../shared/model.ts';
import { readUnseenTurns } from '../store/turns.ts';
import type { Engine } from './engine.ts';

const UNSEEN_TURNS = 50;

export type BoardSource = {
  /** A running turn's figures are as of its last change: see `turnAt`. */
  read: () => Board;
  /** For a change to the store that no commit announces. */
  refresh: () => void;
};

export function createBoard(engine: Engine, health: () => Health): BoardSource {
  const { world, database } = engine;
  let unseen: Turn[] | undefined;
  const refresh = (): void => {
    unseen = undefined;
  };
  engine.onCommit(({ turns }) => {
    for (const { view } of turns) if (view.endedAtMs !== null) refresh();
  });

  function read(): Board {
    unseen ??= readUnseenTurns(database, UNSEEN_TURNS);
    const board: Board = { nowMs: Date.now(), sessions: [], threads: [], turns: [], health: health() };
    for (const { view } of world.sessions.values()) if (!view.ending || view.diagnosis) board.sessions.push(view);
    for (const { view, isLive } of world.threads.values()) if (isLive) board.threads.push(view);
    for (const { view } of world.turns.values()) {
      const isUnseen = !view.isSeen && view.status !== 'running';
      if (view.status === 'running' || view.diagnosis?.level === 'stuck' || isUnseen) board.turns.push(view);
    }
    board.turns.push(...unseen.filter(({ id }) => !world.turns.has(id)));
    return board;
  }
  return { read, refresh };
}

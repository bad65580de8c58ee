import type { NativeSpan } from '../../shared/native-spans.ts';
import { mergeNativeSpans } from '../lifecycle/measured-calls.ts';
import { findTurn } from '../lifecycle/world.ts';
import { inTransaction } from '../store/database.ts';
import { addNativeSpans, hasNativeSpans, readNativeSpansOf } from '../store/native-spans.ts';
import { readSpansOfTurn } from '../store/turns.ts';
import type { Engine } from './engine.ts';

function mergeInto({ world, database, commitOrThrow }: Engine, turnIds: string[]): void {
  // The merge reads each turn's spans from the store.
  commitOrThrow();
  for (const id of turnIds) {
    const turn = findTurn(world, id);
    if (turn) mergeNativeSpans(world, turn, readSpansOfTurn(database, id), readNativeSpansOf(database, id));
  }
  commitOrThrow();
}

/** Returns the function that takes in Codex's own spans. A turn is merged again when it ends, as they may come first. */
export function acceptNativeSpans(engine: Engine, log: (line: string) => void): (spans: NativeSpan[]) => void {
  const { database } = engine;
  engine.onCommit(({ exports }) => {
    const turnIds = exports.flatMap(({ ended }) =>
      ended && hasNativeSpans(database, ended.turn.id) ? ended.turn.id : [],
    );
    if (turnIds.length === 0) return;
    // Not within the commit that is being announced.
    Promise.resolve()
      .then(() => mergeInto(engine, turnIds))
      .catch((error) => log(`merging Codex's spans failed: ${error.message}`));
  });
  return (spans) => {
    if (spans.length === 0) return;
    const turnIds = inTransaction(database, () => addNativeSpans(database, spans, Date.now()));
    mergeInto(engine, turnIds);
  };
}

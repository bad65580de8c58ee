// One viewer's view of the board. It holds state, not a queue, so a slow viewer costs no more than a quick one.
import type { Board, BoardUpdate } from '../../shared/api.ts';
import type { TurnState } from '../lifecycle/state.ts';
import type { WorldChanges } from '../lifecycle/world.ts';

/** With more changes than this waiting, the whole board is the shorter message. */
const MOST_PENDING = 5000;

type LiveMessage = { event: 'snapshot' | 'update'; data: string; isEmpty: boolean };

type LiveFeed = { note: (changes: WorldChanges) => void; next: (board: Board) => LiveMessage };

type Kind = keyof BoardUpdate['removed'];
const KINDS: Kind[] = ['sessions', 'threads', 'turns'];

/** Changes whenever the turn's page has something new, which its deltas alone are not. */
const revisionOf = (turn?: TurnState): string => (turn ? `${turn.spanSerial} ${turn.markers.length}` : '');

export function createLiveFeed(): LiveFeed {
  /** What the viewer has, by kind and id. */
  let sent: Record<Kind, Map<string, string>> | undefined;
  let sentHealth = '';
  const changedIds = new Set<string>();
  const changedTurns = new Map<string, TurnState>();

  function note({ sessions, threads, turns }: WorldChanges): void {
    if (!sent) return;
    for (const { view } of [...sessions, ...threads]) changedIds.add(view.id);
    for (const turn of turns) changedTurns.set(turn.view.id, turn);
    if (changedIds.size + changedTurns.size > MOST_PENDING) sent = undefined;
  }

  function diff(kind: Kind, board: Board, known: Map<string, string>): { changed: string[]; removed: string[] } {
    const changed: string[] = [];
    const removed = new Set(known.keys());
    for (const view of board[kind]) {
      const turn = kind === 'turns' ? changedTurns.get(view.id) : undefined;
      if (turn) changedTurns.delete(view.id);
      if (removed.delete(view.id) && !turn && !changedIds.has(view.id)) continue;
      const json = JSON.stringify(view);
      const signature = json + revisionOf(turn);
      if (known.get(view.id) !== signature) changed.push(json);
      known.set(view.id, signature);
    }
    if (kind === 'turns') {
      for (const [id, { view }] of changedTurns) {
        changed.push(JSON.stringify(view));
        removed.add(id);
      }
    }
    for (const id of removed) known.delete(id);
    return { changed, removed: [...removed] };
  }

  function next(board: Board): LiveMessage {
    const isSnapshot = !sent;
    if (isSnapshot) changedTurns.clear();
    sent ??= { sessions: new Map(), threads: new Map(), turns: new Map() };
    const fields = [`"nowMs":${board.nowMs}`];
    const removed: Partial<BoardUpdate['removed']> = {};
    let changes = 0;
    for (const kind of KINDS) {
      const result = diff(kind, board, sent[kind]);
      fields.push(`"${kind}":[${result.changed}]`);
      removed[kind] = result.removed;
      changes += result.changed.length + result.removed.length;
    }
    changedIds.clear();
    changedTurns.clear();

    const health = JSON.stringify(board.health);
    const hasNewHealth = isSnapshot || health !== sentHealth;
    sentHealth = health;
    if (hasNewHealth) fields.push(`"health":${health}`);
    if (!isSnapshot) fields.push(`"removed":${JSON.stringify(removed)}`);
    return { event: isSnapshot ? 'snapshot' : 'update', data: `{${fields}}`, isEmpty: changes === 0 && !hasNewHealth };
  }
  return { note, next };
}

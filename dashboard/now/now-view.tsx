import './now.css';
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Attention } from '../../shared/attention.ts';
import { plural } from '../../shared/format.ts';
import { markSeen } from '../api/request.ts';
import type { IndexedBoard } from '../live/board.ts';
import { nowMs } from '../live/clock.ts';
import { board, connection, diagnoses } from '../live/store.ts';
import { Button } from '../ui/buttons.tsx';
import { Dotted, Empty, Loading, Section } from '../ui/layout.tsx';
import { attempt } from '../ui/toast.tsx';
import { useSteadyRows } from '../ui/use-steady-rows.ts';
import { LEVEL_NAMES } from '../ui/words.ts';
import { Attach } from './attach.tsx';
import { AttentionEntry } from './attention-entry.tsx';
import { shelved, unseenTurns } from './entries.ts';
import { FinishedEntry } from './finished-entry.tsx';
import { SessionList } from './session-list.tsx';

const MORE_ROWS = 50;

type ShelfProps<Row> = {
  title: string;
  rows: Row[];
  /** How many show before the user asks for more. */
  firstRows: number;
  /** The board holds only the latest of these, so their number is not the total. */
  isPartial?: boolean;
  actions?: ComponentChildren;
  children: (row: Row, isGone: boolean) => VNode;
};

function Shelf<Row extends { id: string }>({
  title,
  rows,
  firstRows,
  isPartial,
  actions,
  children,
}: ShelfProps<Row>): VNode | null {
  const [limit, setLimit] = useState(firstRows);
  const steady = useSteadyRows(rows, (row) => row.id);
  if (steady.length === 0) return null;
  const hiddenCount = steady.length - limit;
  return (
    <Section
      title={title}
      count={isPartial ? undefined : rows.length}
      actions={
        <>
          {hiddenCount > 0 && (
            <Button onClick={() => setLimit(limit + MORE_ROWS)}>
              Show {Math.min(hiddenCount, MORE_ROWS)}
              {limit > 0 && ' more'}
            </Button>
          )}
          {limit > firstRows && <Button onClick={() => setLimit(firstRows)}>Show fewer</Button>}
          {actions}
        </>
      }
    >
      {limit > 0 && (
        <ul class="card entries" data-steady>
          {steady.slice(0, limit).map(({ row, isGone }) => children(row, isGone))}
        </ul>
      )}
    </Section>
  );
}

function headline(needsYouCount: number, stuckCount: number): string {
  const parts = [
    needsYouCount > 0 && `${needsYouCount} ${needsYouCount === 1 ? 'needs' : 'need'} you`,
    stuckCount > 0 && `${stuckCount} stuck`,
  ];
  return parts.filter(Boolean).join(', ') || 'Nothing needs you';
}

function Overview({ current }: { current: IndexedBoard }): VNode {
  // The stream's heartbeat redraws this often enough for a snooze that runs out.
  const shelves = shelved(diagnoses.value, nowMs.peek());
  const unseen = unseenTurns(current);
  const liveCount = [...current.sessions.values()].filter((session) => session.endedAtMs === null).length;
  const runningCount = [...current.turns.values()].filter((turn) => turn.status === 'running').length;
  const entry = (row: Attention, isGone: boolean): VNode => <AttentionEntry key={row.id} entry={row} isGone={isGone} />;

  return (
    <>
      {(liveCount > 0 || unseen.length > 0 || diagnoses.value.length > 0) && (
        <header class="now-head">
          <h1>{headline(shelves['needs-you'].length, shelves.stuck.length)}</h1>
          <Dotted parts={[`${plural(runningCount, 'turn')} running`, plural(liveCount, 'live session')]} />
        </header>
      )}
      <Shelf title={LEVEL_NAMES['needs-you']} rows={shelves['needs-you']} firstRows={10}>
        {entry}
      </Shelf>
      <Shelf title={LEVEL_NAMES.stuck} rows={shelves.stuck} firstRows={10}>
        {entry}
      </Shelf>
      <Shelf
        title="Finished, not seen"
        rows={unseen}
        firstRows={4}
        isPartial
        actions={<Button onClick={() => attempt(markSeen({}))}>Mark all seen</Button>}
      >
        {(turn, isGone) => <FinishedEntry key={turn.id} turn={turn} isGone={isGone} />}
      </Shelf>
      <Shelf title="Notices" rows={shelves.notice} firstRows={3}>
        {entry}
      </Shelf>
      <Shelf title="Snoozed or dismissed" rows={shelves.muted} firstRows={0}>
        {entry}
      </Shelf>
      {liveCount > 0 ? <SessionList current={current} count={liveCount} /> : <Attach health={current.health} />}
    </>
  );
}

export function NowView(): VNode {
  if (board.value) return <Overview current={board.value} />;
  return connection.value === 'lost' ? <Empty title="Nothing to show until the collector answers" /> : <Loading />;
}

import './session-list.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { IndexedBoard } from '../live/board.ts';
import { SearchField } from '../ui/fields.tsx';
import { Empty, Section } from '../ui/layout.tsx';
import { isNarrow } from '../ui/media.ts';
import { useParameter } from '../ui/use-query.ts';
import { useSteadyRows } from '../ui/use-steady-rows.ts';
import { useVirtualRows } from '../ui/use-virtual-rows.ts';
import { SessionRowView } from './session-row.tsx';
import { sessionRows } from './session-rows.ts';

export function SessionList({ current, count }: { current: IndexedBoard; count: number }): VNode {
  const [filter, setFilter] = useParameter('filter');
  const rows = useSteadyRows(
    useMemo(() => sessionRows(current, filter), [current, filter]),
    (row) => row.key,
  );
  const rowPx = isNarrow.value ? 116 : 52;
  const { listRef, indexes } = useVirtualRows(rows.length, rowPx);

  return (
    <Section
      title="Live sessions"
      count={count}
      actions={<SearchField label="Filter sessions" value={filter} onInput={setFilter} />}
    >
      <div class="card session-list" ref={listRef} data-steady>
        {rows.length === 0 && <Empty title="No live session matches" />}
        <ul style={{ height: `${rows.length * rowPx}px`, '--row': `${rowPx}px` }}>
          {indexes.map((index) => {
            const steady = rows[index];
            if (!steady) return null;
            const { key, ...row } = steady.row;
            return <SessionRowView key={key} {...row} isGone={steady.isGone} topPx={index * rowPx} />;
          })}
        </ul>
      </div>
    </Section>
  );
}

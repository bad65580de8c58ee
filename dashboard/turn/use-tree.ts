import { useMemo, useState } from 'preact/hooks';
import { useParameter } from '../ui/use-query.ts';
import { ancestorsOf, type Row, visibleRows } from './rows.ts';

export type Tree = {
  visible: Row[];
  selected: Row | undefined;
  isCollapsed: (row: Row) => boolean;
  hasCollapsed: boolean;
  /** Opens whatever hides the row. */
  select: (row: Row | undefined) => void;
  toggle: (row: Row) => void;
  toggleAll: () => void;
};

export function useTree(rows: Row[]): Tree {
  const [selectedId, setSelectedId] = useParameter('span');
  const [collapsedIds, setCollapsedIds] = useState<ReadonlySet<string>>(new Set());
  const expand = (opened: Row[]): void =>
    setCollapsedIds(new Set([...collapsedIds].filter((id) => !opened.some(({ span }) => span.id === id))));
  const isCollapsed = ({ span }: Row): boolean => collapsedIds.has(span.id);

  return {
    visible: useMemo(() => visibleRows(rows, collapsedIds), [rows, collapsedIds]),
    selected: useMemo(
      () => (selectedId ? rows.find(({ span }) => span.id === selectedId) : undefined),
      [rows, selectedId],
    ),
    isCollapsed,
    hasCollapsed: collapsedIds.size > 0,
    select(row) {
      if (row && ancestorsOf(row).some(isCollapsed)) expand(ancestorsOf(row));
      setSelectedId(row?.span.id ?? '');
    },
    toggle: (row) => (isCollapsed(row) ? expand([row]) : setCollapsedIds(new Set(collapsedIds).add(row.span.id))),
    toggleAll() {
      const parents = collapsedIds.size > 0 ? [] : rows.filter((row) => row.parent && row.descendantCount > 0);
      setCollapsedIds(new Set(parents.map(({ span }) => span.id)));
    },
  };
}

/** The keys of a tree grid. */
export function treeKeys({ visible, selected, select, toggle, isCollapsed }: Tree): Record<string, () => void> {
  const moveBy = (step: number) => (): void => {
    const index = selected ? visible.indexOf(selected) + step : 0;
    select(visible[Math.max(0, Math.min(visible.length - 1, index))]);
  };
  const canFold = selected !== undefined && selected.descendantCount > 0;
  return {
    ArrowDown: moveBy(1),
    ArrowUp: moveBy(-1),
    PageDown: moveBy(20),
    PageUp: moveBy(-20),
    Home: () => select(visible[0]),
    End: () => select(visible.at(-1)),
    ArrowLeft: () => (canFold && !isCollapsed(selected) ? toggle(selected) : select(selected?.parent ?? selected)),
    ArrowRight: () => canFold && (isCollapsed(selected) ? toggle(selected) : moveBy(1)()),
  };
}

import { cut, dim, type Line, type Piece, type Screen, widthOf } from './text.ts';

export type Column<Row> = {
  title?: string;
  cell(row: Row): Piece | Line;
  isRightAligned?: boolean;
  /** On a terminal, longer cells are cut. */
  maxWidth?: number;
  /** Left out, from the right, when the terminal is too narrow. */
  isOptional?: boolean;
};

const GAP = '  ';
const LAST_COLUMN_MIN_WIDTH = 24;

/** The last column takes the room that is left. A column with nothing in it is left out. */
export function table<Row>(rows: Row[], columns: Column<Row>[], screen: Screen, indent = ''): Line[] {
  if (!rows.length) return [];
  const hasTitles = columns.some((column) => column.title);
  const shown = columns.flatMap((column) => {
    const maxWidth = Number.isFinite(screen.columns) ? column.maxWidth : undefined;
    const body = rows.map((row) => [column.cell(row)].flat()).map((cell) => (maxWidth ? cut(cell, maxWidth) : cell));
    if (!body.some(widthOf)) return [];
    const cells = hasTitles ? [[dim(column.title ?? '')], ...body] : body;
    const widths = cells.map(widthOf);
    return { ...column, cells, widths, width: widths.reduce((a, b) => Math.max(a, b)) };
  });

  const neededWidth = (): number =>
    shown.slice(0, -1).reduce((sum, { width }) => sum + width + GAP.length, indent.length) +
    Math.min(shown.at(-1)?.width ?? 0, LAST_COLUMN_MIN_WIDTH);
  for (const column of shown.filter(({ isOptional }) => isOptional).reverse()) {
    if (neededWidth() > screen.columns) shown.splice(shown.indexOf(column), 1);
  }

  return Array.from({ length: rows.length + Number(hasTitles) }, (_, rowIndex) => {
    const line = shown.flatMap(({ cells, widths, width, isRightAligned }, index) => {
      const cell = cells[rowIndex] ?? [];
      const padding = ' '.repeat(width - (widths[rowIndex] ?? 0));
      const before = index ? GAP : indent;
      if (isRightAligned) return [before, padding, ...cell];
      return index === shown.length - 1 ? [before, ...cell] : [before, ...cell, padding];
    });
    return cut(line, screen.columns);
  });
}

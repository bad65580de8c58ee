export type SteadyRow<Row> = { row: Row; isGone: boolean };

/** The rows that are on screen, in their order, with their latest values. Newcomers wait. */
export function holdRows<Row>(shown: SteadyRow<Row>[], latest: Row[], keyOf: (row: Row) => string): SteadyRow<Row>[] {
  const latestByKey = new Map(latest.map((row) => [keyOf(row), row]));
  return shown.map(({ row }) => {
    const current = latestByKey.get(keyOf(row));
    return { row: current ?? row, isGone: !current };
  });
}

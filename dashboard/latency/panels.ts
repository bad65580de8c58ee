// What each chart draws, from the collector's figures as they are.
import type { Charts, CountSeries, LatencyMetric, Percentiles, TurnQuery } from '../../shared/api.ts';
import { sentenceCase } from '../ui/words.ts';

export const PERCENTILES = ['p50', 'p95', 'p99'] as const;
export type Percentile = (typeof PERCENTILES)[number];

export type Line = {
  name: string;
  values: (number | null)[];
  /** A custom property of the theme. */
  colour: string;
  shape?: 'area' | 'bars';
  opacity?: number;
  dash?: number[];
  /** Of the whole range. */
  overall?: Percentiles;
  total?: number;
};

export type Panel = {
  id: string;
  title: string;
  unit: 'duration' | 'count' | 'mean';
  lines: Line[];
  /** The percentile that each line shows, when the lines are series. */
  percentile?: Percentile;
  /** Orders the turns behind a point. */
  sort: TurnQuery['sort'];
  /** Its points are about the turns that ran in a step, not those that ended in it. */
  isByOverlap?: boolean;
};

const LATENCY_PANELS: [metric: LatencyMetric, title: string, sort: Panel['sort'], colour: string][] = [
  ['turn', 'Turn duration', 'duration', '--series-0'],
  ['firstOutput', 'Time to first output', 'firstOutput', '--model'],
  ['approvalWait', 'Approval wait', 'waiting', '--waiting'],
  ['tool', 'Tool time, by tool', 'tool', '--tool'],
  ['rpc', 'RPC latency, by method', 'duration', '--series-0'],
];
type Look = Pick<Line, 'colour' | 'shape' | 'opacity' | 'dash'>;

const PERCENTILE_LOOKS: Record<Percentile, Partial<Look>> = {
  p50: { shape: 'area' },
  p95: { opacity: 0.55 },
  p99: { opacity: 0.55, dash: [2, 2] },
};
const SERIES_COLOUR_COUNT = 7;
const UNGROUPED = 'all';

const sum = (values: number[]): number => values.reduce((total, value) => total + value, 0);
const isUngrouped = (series: { name: string }[]): boolean => series.length === 1 && series[0]?.name === UNGROUPED;

const namesOf = (series: { name: string }[]): string[] => [...new Set(series.map(({ name }) => name))].sort();

/** Colours go by name, so a line keeps its own when the ranking changes, and a group has one in every chart. */
function seriesLook(name: string, names: string[]): Look & { name: string } {
  const index = names.indexOf(name);
  return {
    name,
    colour: `--series-${index % SERIES_COLOUR_COUNT}`,
    dash: index < SERIES_COLOUR_COUNT ? undefined : [5, 3],
  };
}

function latencyPanels({ latency }: Charts, percentile: Percentile, groups: string[]): Panel[] {
  return LATENCY_PANELS.map(([id, title, sort, colour]): Panel => {
    const series = latency[id];
    const common = { id, title, sort, unit: 'duration', isByOverlap: id === 'rpc' } as const;
    const valuesOf = (points: (Percentiles | null)[], shown: Percentile): Line['values'] =>
      points.map((point) => point?.[`${shown}Ms`] ?? null);
    if (isUngrouped(series)) {
      const lines = series.flatMap(({ points, overall }) =>
        PERCENTILES.map((name) => ({
          name,
          colour,
          overall,
          ...PERCENTILE_LOOKS[name],
          values: valuesOf(points, name),
        })),
      );
      return { ...common, lines };
    }
    const lines = series.map(({ name, points, overall }) => ({
      ...seriesLook(name, id === 'tool' || id === 'rpc' ? namesOf(series) : groups),
      overall,
      values: valuesOf(points, percentile),
    }));
    return { ...common, percentile, lines };
  });
}

/** Bars, one in front of another. Groups become lines, told apart by colour, and their figures by `dash`. */
function countLines(series: CountSeries[], groups: string[], name: string, { dash, ...look }: Look): Line[] {
  return series.map(({ name: group, values }) => ({
    ...(isUngrouped(series)
      ? { name, shape: 'bars', ...look }
      : { ...seriesLook(group, groups), name: `${name}: ${group}`, dash }),
    values,
    total: sum(values),
  }));
}

export function panelsOf(charts: Charts, percentile: Percentile): Panel[] {
  const { latency, counts, load } = charts;
  const { signals, ...byGroup } = counts;
  const groups = namesOf([latency.turn, latency.firstOutput, latency.approvalWait, ...Object.values(byGroup)].flat());
  const signalLines = signals.map(
    ({ name, values }): Line => ({
      ...seriesLook(name, namesOf(signals)),
      name: sentenceCase(name),
      shape: 'bars',
      opacity: 0.7,
      values,
      total: sum(values),
    }),
  );
  return [
    ...latencyPanels(charts, percentile, groups),
    {
      id: 'load',
      title: 'Turns running and waiting',
      unit: 'mean',
      sort: 'duration',
      isByOverlap: true,
      lines: [
        { name: 'Running', colour: '--series-6', shape: 'area', values: load.running },
        { name: 'Of those, waiting', colour: '--waiting', shape: 'area', values: load.waiting },
      ],
    },
    {
      id: 'ended',
      title: 'Turns ended, and errors',
      unit: 'count',
      sort: 'duration',
      lines: [
        ...countLines(counts.turns, groups, 'Ended', { colour: '--other' }),
        ...countLines(counts.failed, groups, 'Failed or lost', { colour: '--error', dash: [5, 3] }),
      ],
    },
    { id: 'signals', title: 'Signals', unit: 'count', sort: 'duration', isByOverlap: true, lines: signalLines },
    {
      id: 'tokens',
      title: 'Tokens',
      unit: 'count',
      sort: 'tokens',
      lines: [
        ...countLines(counts.inputTokens, groups, 'Input', { colour: '--model', opacity: 0.35 }),
        ...countLines(counts.cachedInputTokens, groups, 'Cached input', {
          colour: '--model',
          opacity: 0.7,
          dash: [2, 2],
        }),
        ...countLines(counts.outputTokens, groups, 'Output', { colour: '--series-0', dash: [5, 3] }),
      ],
    },
  ];
}

/** The nearest step within `reach` that has something to show: a spike is too thin to hit exactly. */
export function nearestFilledStep(lines: Line[], step: number, reach: number): number {
  const isFilled = (index: number): boolean =>
    lines.some(({ values, overall }) => (overall ? typeof values[index] === 'number' : values[index]));
  for (let distance = 0; distance <= reach; distance++) {
    const filled = [step - distance, step + distance].find(isFilled);
    if (filled !== undefined) return filled;
  }
  return step;
}

export function turnsBehind({ sort, isByOverlap }: Panel, fromMs: number, toMs: number): TurnQuery {
  return isByOverlap ? { sort, endedFromMs: fromMs, toMs } : { sort, endedFromMs: fromMs, endedToMs: toMs };
}

/** Null when there is nothing to draw. A latency of 0 is a sample; a count of 0 is not. */
export function peakStep(lines: Line[]): number | null {
  let peak: { step: number; value: number } | undefined;
  for (const { values, overall } of lines) {
    values.forEach((value, step) => {
      if (value !== null && value > (peak?.value ?? (overall ? -1 : 0))) peak = { step, value };
    });
  }
  return peak?.step ?? null;
}

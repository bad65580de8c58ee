import './latency.css';
import type { VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import { CHART_GROUPS, type Charts } from '../../shared/api.ts';
import { wholeNumberIn } from '../api/paths.ts';
import { useTitle } from '../live/title.ts';
import { Button } from '../ui/buttons.tsx';
import { formatOffset } from '../ui/duration-axis.ts';
import { type Choice, Segments } from '../ui/fields.tsx';
import { Loaded, PageHead } from '../ui/layout.tsx';
import { useQuery } from '../ui/use-query.ts';
import { capitalised, formatMoment } from '../ui/words.ts';
import { ChartCard } from './chart-card.tsx';
import { PERCENTILES, type Percentile, panelsOf } from './panels.ts';
import { TurnsBehind } from './turns-behind.tsx';
import { PERIODS, useCharts } from './use-charts.ts';

const UNZOOMED = { fromMs: undefined, toMs: undefined };

const asChoices = (values: readonly string[]): Choice[] => values.map((value) => [value, value]);
const GROUPS: Choice[] = [['', 'All'], ...CHART_GROUPS.map((group): Choice => [group, capitalised(group)])];

function ChartGrid({ charts, percentile }: { charts: Charts; percentile: Percentile }): VNode {
  const [query, setQuery] = useQuery();
  const panels = useMemo(() => panelsOf(charts, percentile), [charts, percentile]);
  const picked = panels.find(({ id }) => id === query.chart);
  const [pickedFromMs, pickedToMs] = (query.at ?? '').split('-').map(wholeNumberIn);
  const startOf = (step: number): number => charts.fromMs + step * charts.stepMs;
  return (
    <>
      <div class="chart-grid">
        {panels.map((panel) => (
          <ChartCard
            key={panel.id}
            panel={panel}
            range={charts}
            onPick={(step) =>
              setQuery({ chart: panel.id, at: `${startOf(step)}-${startOf(step + 1)}` }, picked && 'replace')
            }
            onZoom={(fromMs, toMs) => setQuery({ fromMs: Math.floor(fromMs), toMs: Math.ceil(toMs) })}
          />
        ))}
      </div>
      {picked && pickedFromMs !== undefined && pickedToMs !== undefined && (
        <TurnsBehind
          panel={picked}
          fromMs={pickedFromMs}
          toMs={pickedToMs}
          onClose={() => setQuery({ chart: undefined, at: undefined }, 'replace')}
        />
      )}
    </>
  );
}

export function LatencyView(): VNode {
  const [query, setQuery] = useQuery();
  const { last, groupBy = '' } = query;
  const [fromMs, toMs] = [query.fromMs, query.toMs].map(wholeNumberIn);
  const zoomed = fromMs !== undefined && toMs !== undefined ? { fromMs, toMs } : null;
  const percentile = PERCENTILES.find((name) => name === query.percentile) ?? 'p95';
  const live = useCharts({ zoomed, last, groupBy });
  useTitle('Latency');

  return (
    <>
      <PageHead
        title="Latency"
        actions={
          <>
            {zoomed && (
              <Button icon="close" label="Zoom out" onClick={() => setQuery(UNZOOMED)}>
                {formatMoment(zoomed.fromMs)} to {formatMoment(zoomed.toMs)}
              </Button>
            )}
            <Segments
              label="Period"
              value={zoomed ? undefined : (last ?? live.data?.period)}
              choices={asChoices(PERIODS)}
              onChange={(value) => setQuery({ last: value, ...UNZOOMED })}
            />
            <Segments
              label="Group by"
              value={groupBy}
              choices={GROUPS}
              onChange={(value) => setQuery({ groupBy: value })}
            />
            <Segments
              label="Percentile drawn for each group, tool or method"
              value={percentile}
              choices={asChoices(PERCENTILES)}
              onChange={(value) => setQuery({ percentile: value })}
            />
          </>
        }
      >
        <span class="faint">
          Click a point for the turns behind it, or drag to zoom.
          {live.data && ` Each point covers ${formatOffset(live.data.charts.stepMs)}.`}
        </span>
      </PageHead>
      <Loaded live={live}>{({ charts }) => <ChartGrid charts={charts} percentile={percentile} />}</Loaded>
    </>
  );
}

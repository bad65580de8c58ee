import type { Charts, TurnPage } from '../../shared/api.ts';
import { parseDurationMs } from '../../shared/duration.ts';
import { withQuery } from '../api/paths.ts';
import { getJson } from '../api/request.ts';
import { collectorNowMs } from '../live/clock.ts';
import { type Live, useLive } from '../live/use-live.ts';

const REFRESH_MS = 3000;
const LONGEST_DEFAULT = '24h';
const SHORTER_PERIODS = ['5m', '15m', '1h', '6h'];
export const PERIODS = [...SHORTER_PERIODS, LONGEST_DEFAULT, '7d', '30d'];

const lengthMs = (period: string): number => parseDurationMs(period) ?? 0;

/** A day, or less while the history is shorter, so that a first run's charts are not slivers at the edge. */
async function fittingPeriod(signal: AbortSignal): Promise<string> {
  const { nowMs, turns } = await getJson<TurnPage>('/api/turns?order=asc&limit=1', signal);
  const historyMs = nowMs - (turns[0]?.startedAtMs ?? nowMs);
  return SHORTER_PERIODS.find((period) => lengthMs(period) >= historyMs) ?? LONGEST_DEFAULT;
}

type Wanted = { zoomed: { fromMs: number; toMs: number } | null; last?: string; groupBy: string };

export function useCharts(wanted: Wanted): Live<{ charts: Charts; period: string }> {
  const { zoomed, last, groupBy } = wanted;
  return useLive(JSON.stringify(wanted), {
    async load(_, signal) {
      const period = last && lengthMs(last) > 0 ? last : await fittingPeriod(signal);
      const toMs = collectorNowMs() + 1;
      const range = zoomed ?? { fromMs: Math.max(0, toMs - lengthMs(period)), toMs };
      return { period, charts: await getJson<Charts>(withQuery('/api/charts', { ...range, groupBy }), signal) };
    },
    isChangedBy: () => true,
    pauseMs: () => REFRESH_MS,
  });
}

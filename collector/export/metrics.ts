// The metrics, with the SDK behind them loaded as late as can be: it costs about 150 ms and 20 MB.
import type { Board } from '../../shared/api.ts';
import type { Finished } from '../../shared/finished.ts';
import type { MetricsPush } from './export-settings.ts';
import { type Measure, measureFinished } from './measurements.ts';
import type { MetricsSdk } from './metrics-sdk.ts';
import { describeFailure } from './retry.ts';
import type { Identity } from './telemetry.ts';

/** Past this, holding measurements would cost more than the SDK does. */
const HELD_MEASUREMENTS = 20_000;

export type MetricsOptions = {
  push: MetricsPush | null;
  identity: Identity;
  board: () => Board;
  /** Losses and failures are since the start. */
  traceCounts: () => { backlogSpans: number; lostSpans: number; failures: number };
  log: (line: string) => void;
};

type Metrics = Omit<MetricsSdk, 'measure'> & { record(finished: Finished): void };

export function startMetrics(options: MetricsOptions): Metrics {
  const held: Parameters<Measure>[] = [];
  let loading: Promise<MetricsSdk> | undefined;
  let sdk: MetricsSdk | undefined;

  function load(): Promise<MetricsSdk> {
    loading ??= import('./metrics-sdk.ts').then(({ startMetricsSdk }) => {
      sdk = startMetricsSdk(options);
      for (const measurement of held.splice(0)) sdk.measure(...measurement);
      return sdk;
    });
    return loading;
  }

  function loadInBackground(): void {
    load().catch((error) => options.log(`Cannot start the metrics: ${describeFailure(error)}`));
  }

  const hold: Measure = (...measurement) => {
    if (held.push(measurement) === HELD_MEASUREMENTS) loadInBackground();
  };

  // A moment later, so that the collector is ready first.
  const pushStart = options.push ? setTimeout(loadInBackground, 250).unref() : undefined;

  return {
    record: (finished) => measureFinished(finished, sdk?.measure ?? hold),
    scrape: async () => (await load()).scrape(),
    async flush() {
      if (options.push) await (await load()).flush();
    },
    async shutdown() {
      clearTimeout(pushStart);
      if (loading || (options.push && held.length > 0)) await (await load()).shutdown();
    },
    close: () => sdk?.close(),
  };
}

// The export as `serve` sees it: traces through the outbox, and metrics.
import { hostname } from 'node:os';
import type { Board, ExportHealth } from '../../shared/api.ts';
import type { Finished, FinishedSpans } from '../../shared/finished.ts';
import type { Database } from '../store/database.ts';
import { openOutbox } from '../store/outbox.ts';
import { readExportSettings, withoutSecrets } from './export-settings.ts';
import { type MetricsOptions, startMetrics } from './metrics.ts';
import { startTraceSender } from './trace-sender.ts';

const SAMPLED_FLAG = 1;
const FLUSH_PATIENCE_MS = 10_000;
const STOP_PATIENCE_MS = 1000;

/** Who we say we are, on spans and metrics alike. */
export type Identity = { resourceAttributes: Record<string, string>; scope: { name: string; version: string } };

type Telemetry = {
  /** Runs inside the transaction that stores these spans. */
  enqueue(spans: FinishedSpans[]): void;
  /** Runs after the commit. */
  record(finished: Finished): void;
  health(): ExportHealth;
  /** The Prometheus text. */
  scrape(): Promise<string>;
  /** Tries now to send all that is queued. */
  flush(): Promise<void>;
  /** Gives what is queued a last, short try. The rest stays in the outbox for the next start. */
  stop(): Promise<void>;
};

export async function startTelemetry(options: {
  settings: Record<string, string>;
  database: Database;
  instanceId: string;
  version: string;
  board: () => Board;
  log: (line: string) => void;
}): Promise<Telemetry> {
  const { version, board, log } = options;
  const { traces, metrics: push, resourceAttributes, includeContent } = readExportSettings(options.settings);
  const identity: Identity = {
    resourceAttributes: {
      'service.name': 'turnscope',
      'service.version': version,
      'service.instance.id': options.instanceId,
      'host.name': hostname(),
      ...resourceAttributes,
    },
    scope: { name: 'turnscope', version },
  };

  const outbox = openOutbox(options.database);
  const sender =
    traces &&
    startTraceSender({
      outbox,
      openBackend: async () => (await import('./trace-backend.ts')).openTraceBackend(traces, identity, includeContent),
      log,
    });
  const endpoint = traces && withoutSecrets(traces.url);
  const health = (): ExportHealth => ({ endpoint, ...outbox.counts(), lastError: sender?.lastError() ?? null });
  // A counter that began above zero would look like new losses after every restart.
  const lostBeforeStart = outbox.counts().lostSpans;
  const traceCounts: MetricsOptions['traceCounts'] = () => {
    const { backlogSpans, lostSpans } = outbox.counts();
    return { backlogSpans, lostSpans: lostSpans - lostBeforeStart, failures: sender?.failureCount() ?? 0 };
  };
  const metrics = startMetrics({ push, identity, board, traceCounts, log });

  return {
    enqueue(groups) {
      if (!sender) return;
      for (const group of groups) {
        if (group.trace.flags & SAMPLED_FLAG) outbox.add(group);
      }
    },
    record(finished) {
      metrics.record(finished);
      if (finished.spans.length > 0) sender?.wake();
    },
    health,
    scrape: metrics.scrape,
    flush: () => settledWithin(FLUSH_PATIENCE_MS, [sender?.flush(), metrics.flush()]),
    async stop() {
      await settledWithin(STOP_PATIENCE_MS, [sender?.flush(), metrics.shutdown()]);
      sender?.stop();
      metrics.close();
    },
  };
}

function settledWithin(patienceMs: number, work: (Promise<void> | undefined)[]): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, patienceMs);
    Promise.allSettled(work).then(() => {
      clearTimeout(timer);
      resolve();
    });
  });
}

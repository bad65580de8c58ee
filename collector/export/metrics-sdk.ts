// The SDK behind the metrics: one set of instruments, read by /metrics and pushed over OTLP.
import { metrics as globalMetrics, type Meter } from '@opentelemetry/api';
import {
  AggregationTemporalityPreference,
  OTLPMetricExporter as JsonExporter,
} from '@opentelemetry/exporter-metrics-otlp-http';
import { OTLPMetricExporter as ProtobufExporter } from '@opentelemetry/exporter-metrics-otlp-proto';
import { PrometheusExporter, PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { type MetricData, PeriodicExportingMetricReader } from '@opentelemetry/sdk-metrics';
import { NodeSDK } from '@opentelemetry/sdk-node';
import { createLabelBounder } from './bounded-labels.ts';
import type { MetricsPush } from './export-settings.ts';
import { observeBoard } from './gauges.ts';
import { type Instrument, type Measure, measureZeros } from './measurements.ts';
import type { MetricsOptions } from './metrics.ts';
import { describeFailure } from './retry.ts';
import { connectTo, resourceWith, withoutOtelVariables } from './sdk.ts';

export type MetricsSdk = {
  measure: Measure;
  scrape(): Promise<string>;
  flush(): Promise<void>;
  /** Resolves once the last push is over. `close` cuts that short. */
  shutdown(): Promise<void>;
  close(): void;
};

type Pusher = { reader: PeriodicExportingMetricReader; close(): void };
type Recorder = (value: number, labels: Record<string, string>) => void;

const TEMPORALITIES = {
  cumulative: AggregationTemporalityPreference.CUMULATIVE,
  delta: AggregationTemporalityPreference.DELTA,
  lowmemory: AggregationTemporalityPreference.LOWMEMORY,
};

export function startMetricsSdk({ push, identity, board, traceCounts, log }: MetricsOptions): MetricsSdk {
  const scrapeReader = new PrometheusExporter({ preventServerStart: true });
  let pushFailureCount = 0;
  let isPushFailing = false;

  function afterPush(error: Error | undefined): void {
    // The SDK keeps every collection for a reader that has not read it yet, and /metrics may never be asked for.
    scrapeReader.collect().catch(() => {});
    if (error) pushFailureCount += 1;
    if (error && !isPushFailing) log(pushFailureNotice(error));
    isPushFailing = Boolean(error);
  }

  const pusher = push && startPusher(push, afterPush);
  const sdk = withoutOtelVariables(() => {
    const started = new NodeSDK({
      resource: resourceWith(identity.resourceAttributes),
      autoDetectResources: false,
      metricReaders: pusher ? [scrapeReader, pusher.reader] : [scrapeReader],
      // Spans go through the outbox, and the default context manager would tax every promise in the process.
      spanProcessors: [],
      logRecordProcessors: [],
      contextManager: null as never,
      textMapPropagator: null,
    });
    started.start();
    return started;
  });
  const meter = globalMetrics.getMeter(identity.scope.name, identity.scope.version);
  // The SDK hands out its meter only through the global, which takes one provider at a time.
  globalMetrics.disable();

  const measure = createMeasure(meter);
  measureZeros(measure);
  observeBoard(meter, board);
  meter
    .createObservableGauge('turnscope.outbox.spans', { unit: '{span}', description: 'Spans not yet exported.' })
    .addCallback((result) => result.observe(traceCounts().backlogSpans));
  meter
    .createObservableCounter('turnscope.export.lost_spans', {
      unit: '{span}',
      description: 'Spans that the backend rejected, or that retention removed unsent.',
    })
    .addCallback((result) => result.observe(traceCounts().lostSpans));
  meter
    .createObservableCounter('turnscope.export.failures', { unit: '{failure}', description: 'Exports that failed.' })
    .addCallback((result) => {
      result.observe(traceCounts().failures, { 'turnscope.export.data': 'traces' });
      result.observe(pushFailureCount, { 'turnscope.export.data': 'metrics' });
    });

  const serializer = new PrometheusSerializer(undefined, false, undefined, false, /* withoutScopeInfo */ true);
  return {
    measure,
    async scrape() {
      const { resource, scopeMetrics } = (await scrapeReader.collect()).resourceMetrics;
      return serializer.serialize({
        resource,
        scopeMetrics: scopeMetrics.map(({ scope, metrics }) => ({ scope, metrics: metrics.map(withUnitSuffix) })),
      });
    },
    flush: async () => pusher?.reader.forceFlush(),
    shutdown: () => sdk.shutdown(),
    close: () => pusher?.close(),
  };
}

function startPusher(push: MetricsPush, afterPush: (error: Error | undefined) => void): Pusher {
  const { exporterOptions, close } = connectTo(push);
  const Exporter = push.protocol === 'http/json' ? JsonExporter : ProtobufExporter;
  const exporter = withoutOtelVariables(
    () => new Exporter({ ...exporterOptions, temporalityPreference: TEMPORALITIES[push.temporality] }),
  );
  const reader = new PeriodicExportingMetricReader({
    exportIntervalMillis: push.intervalMs,
    exporter: {
      export: (metrics, done) =>
        exporter.export(metrics, (result) => {
          afterPush(result.error);
          done(result);
        }),
      selectAggregationTemporality: (type) => exporter.selectAggregationTemporality(type),
      forceFlush: () => exporter.forceFlush(),
      shutdown: () => exporter.shutdown(),
    },
  });
  return { reader, close };
}

const pushFailureNotice = (error: Error): string =>
  'code' in error && error.code === 404
    ? 'The backend takes no metrics, as is normal for Jaeger. They are still served at /metrics.'
    : `Cannot push metrics (${describeFailure(error)}). They are still served at /metrics.`;

function createMeasure(meter: Meter): Measure {
  const bounded = createLabelBounder();
  const recorders = new Map<string, Recorder>();

  function createRecorder({ name, buckets, ...options }: Instrument): Recorder {
    if (!buckets) {
      const counter = meter.createCounter(name, options);
      return (value, labels) => counter.add(value, labels);
    }
    const histogram = meter.createHistogram(name, { ...options, advice: { explicitBucketBoundaries: buckets } });
    return (value, labels) => histogram.record(value, labels);
  }

  return (instrument, value, labels) => {
    if (!recorders.has(instrument.name)) recorders.set(instrument.name, createRecorder(instrument));
    recorders.get(instrument.name)?.(value, bounded(labels));
  };
}

/** Prometheus adds the unit to a pushed name and the SDK's serializer does not. One query must fit both. */
function withUnitSuffix(metric: MetricData): MetricData {
  const { name, unit } = metric.descriptor;
  return { ...metric, descriptor: { ...metric.descriptor, name: unit === 's' ? `${name}_seconds` : name, unit: '' } };
}

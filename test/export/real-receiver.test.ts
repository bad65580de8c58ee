// otel-tui embeds the OpenTelemetry Collector's own OTLP receiver.
import { expect, onTestFinished, test } from 'vitest';
import { startCollector } from '../support/collector.ts';
import { startProcess } from '../support/processes.ts';
import { needProgram } from '../support/programs.ts';
import { traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';
import { sampleSum } from './fixtures.ts';
import { freePort } from './free-port.ts';
import { runApprovedTurn, scrape } from './traced-session.ts';

test.for([
  ['http/json', 'none'],
  ['http/protobuf', 'gzip'],
])("the real receiver takes a real session's traces and metrics as %s", async ([protocol, compression], context) => {
  needProgram(context, 'otel-tui');
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const command = `echo "pid $$."; stty cols 240 rows 80; exec otel-tui --host 127.0.0.1 --http ${port} --grpc 0 --disable-internal-metrics`;
  // It will not start without a terminal.
  const receiver = startProcess([needProgram(context, 'script'), '-qfc', command, '/dev/null'], {
    env: { TERM: 'xterm' },
  });
  // It is outside the process group of `script`, and outlives its terminal.
  const [, pid] = await receiver.printed(/pid (\d+)\./);
  onTestFinished(() => void process.kill(Number(pid), 'SIGKILL'));
  await until(() => fetch(url).catch(() => null));

  const collector = await startCollector({
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: url,
      OTEL_EXPORTER_OTLP_PROTOCOL: protocol,
      OTEL_EXPORTER_OTLP_COMPRESSION: compression,
    },
  });
  await runApprovedTurn(collector, await traceCodex(collector), 'Run it.');
  await collector.flush();

  expect((await collector.board()).health.export).toMatchObject({ backlogSpans: 0, lostSpans: 0, lastError: null });
  expect(sampleSum(await scrape(collector), 'turnscope_export_failures_total')).toBe(0);
  await receiver.printed(/invoke_agent/);
  // Tab turns to the page of metrics.
  receiver.child.stdin.write('\t');
  await receiver.printed(/gen_ai\.client\.invoke_agent\.duration/);
});

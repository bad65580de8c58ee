import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { PROJECT_ROOT } from '../support/paths.ts';
import { runProcess, startProcess } from '../support/processes.ts';
import { needProgram } from '../support/programs.ts';
import { traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';
import { startBackend } from './fixtures.ts';
import { freePort } from './free-port.ts';
import { runApprovedTurn, scrape } from './traced-session.ts';

const deployed = (path) => readFileSync(join(PROJECT_ROOT, 'deploy', path), 'utf8');
const targets = JSON.parse(deployed('grafana/turnscope.json')).panels.flatMap((panel) => panel.targets ?? []);

async function startPrometheus(program, collector) {
  const folder = throwawayFolder();
  const job = {
    job_name: 'turnscope',
    scrape_interval: '250ms',
    authorization: { credentials: collector.sendToken },
    static_configs: [{ targets: [new URL(collector.url).host] }],
  };
  writeFiles(folder, { 'prometheus.yml': JSON.stringify({ scrape_configs: [job] }) });
  const address = `127.0.0.1:${await freePort()}`;
  startProcess(
    [program, '--config.file=prometheus.yml', '--storage.tsdb.path=data', `--web.listen-address=${address}`],
    {
      cwd: folder,
    },
  );
  /** The numbers that a query gives, or none while Prometheus starts. */
  return async (query) => {
    const response = await fetch(`http://${address}/api/v1/query?${new URLSearchParams({ query })}`).catch(() => null);
    if (!response || response.status === 503) return [];
    const { data, error } = await response.json();
    if (error) throw new Error(`${query}: ${error}`);
    return data.result.map(({ value }) => Number(value[1])).filter(Number.isFinite);
  };
}

/** https://opentelemetry.io/docs/specs/otel/compatibility/prometheus_and_openmetrics/#otlp-metric-points-to-prometheus */
function prometheusName({ name, unit, sum }) {
  const unitSuffix = /^\{.*\}$/.test(unit) ? '' : { s: '_seconds' }[unit];
  return `${name.replaceAll('.', '_')}${unitSuffix}${sum?.isMonotonic ? '_total' : ''}`;
}

test('every query of the Grafana dashboard gets data from a real Prometheus that scrapes us', async (context) => {
  const [prometheus, promtool] = [needProgram(context, 'prometheus'), needProgram(context, 'promtool')];
  const backend = await startBackend();
  const collector = await startCollector({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url } });
  const query = await startPrometheus(prometheus, collector);
  const codex = await traceCodex(collector);

  // A rate needs a series that was scraped before it grew.
  await runApprovedTurn(collector, codex, 'First.');
  await until(async () => (await query('gen_ai_client_invoke_agent_duration_seconds_count')).length > 0);
  await runApprovedTurn(collector, codex, 'Second.');
  await sendTrouble(collector);

  const queries = targets.flatMap(
    ({ expr }) => expr?.replaceAll('$instance', '.+').replaceAll('$__rate_interval', '5m') ?? [],
  );
  expect(queries.length).toBeGreaterThan(25);
  async function queriesWithNoData() {
    const results = await Promise.all(queries.map(query));
    return queries.filter((_, index) => results[index].length === 0);
  }
  await expect.poll(queriesWithNoData, { timeout: 30_000, interval: 250 }).toEqual([]);
  expect(await query('sum(gen_ai_client_invoke_agent_duration_seconds_count)')).toEqual([2]);

  const text = await scrape(collector);
  expect(await runProcess([promtool, 'check', 'metrics'], { input: text })).toMatchObject({ code: 0, stderr: '' });
  const scrapedNames = [...text.matchAll(/^# TYPE (?!target_info)(\S+)/gm)].map(([, name]) => name);
  await collector.flush();
  const pushed = JSON.parse(backend.requests.findLast(({ path }) => path === '/v1/metrics').body);
  expect(pushed.resourceMetrics[0].scopeMetrics[0].metrics.map(prometheusName).sort()).toEqual(scrapedNames.sort());

  // The rules and the trace panels cannot be run against this data, but what they name must be in it.
  for (const name of deployed('prometheus/rules.yaml').match(/turnscope_\w+/g)) {
    expect(text).toMatch(new RegExp(`\\b${name}\\b`));
  }
  const exportedAttributes = new Set(backend.spans.flatMap(({ attributes }) => Object.keys(attributes)));
  const queriedAttributes = targets.flatMap(({ query }) => query?.match(/(?<=span\.)[\w.]+/g) ?? []);
  expect(queriedAttributes.length).toBeGreaterThan(0);
  expect(queriedAttributes.filter((name) => !exportedAttributes.has(name))).toEqual([]);
});

/** A turn that is stuck, and one that Codex refuses because it is overloaded. */
async function sendTrouble(collector) {
  const atMs = Date.now() - 30 * 60_000;
  const [request] = fakeTurn()
    .start(atMs)
    .filter(({ type }) => type === 'request');
  const refusal = {
    type: 'response',
    atMs,
    id: request.id,
    error: { code: -32001, message: 'Server overloaded', isOverload: true },
  };
  await collector.send(fakeTap({ label: 'job-7' }).batch([request, refusal, ...fakeTurn().start(atMs)]));
}

test('promtool passes the configuration and the unit tests of the rules', async (context) => {
  const promtool = needProgram(context, 'promtool');
  for (const args of ['check config deploy/prometheus/prometheus.yaml', 'test rules test/export/rules.test.yaml']) {
    expect(await runProcess([promtool, ...args.split(' ')], { cwd: PROJECT_ROOT })).toMatchObject({ code: 0 });
  }
});

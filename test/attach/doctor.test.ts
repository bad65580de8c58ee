import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connectStdio, driveTurns } from '../support/codex-session.ts';
import { runTurnscope, startCollector, throwawayHome } from '../support/collector.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { say, step } from '../support/model-script.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';
import { PROJECT_ROOT } from '../support/paths.ts';
import { endedTurn } from '../support/traced-codex.ts';
import { createWorkspace } from '../support/workspace.ts';

const NPM_LAUNCHER = join(PROJECT_ROOT, 'test', 'peers', 'node_modules', '.bin', 'codex');

const doctor = (env) =>
  runTurnscope(['doctor'], { CODEX_HOME: throwawayFolder(), TURNSCOPE_CODEX: '/no/codex', ...env });

test('a sound set-up passes, and its launcher and config.toml lines work with the real Codex', async () => {
  const [collector, workspace, backend] = await Promise.all([startCollector(), createWorkspace(), startOtlpBackend()]);
  onTestFinished(backend.close);
  const { code, stdout } = await doctor({ ...workspace.env, ...collector.env, TURNSCOPE_CODEX: NPM_LAUNCHER });
  expect(stdout).toMatch(/ok +Codex +0\.177\.4.*Nothing to fix/s);
  expect(stdout).toMatch(/TURNSCOPE_PORT +default +7420/);
  expect(stdout).toMatch(/note +Codex log +There is no .*inference stands alone/);
  expect(stdout).not.toContain(collector.readToken);
  expect(code).toBe(0);
  expect(readdirSync(workspace.codexHome)).toEqual(['config.toml']);

  const launcher = JSON.parse(stdout.match(/"chatgpt.cliExecutable": (.*)/)[1]);
  const exporterLines = stdout.match(/\[otel.*?\n\n/s)[0].replace(collector.url, backend.url);
  const config = readFileSync(join(workspace.codexHome, 'config.toml'), 'utf8');
  writeFiles(workspace.codexHome, { 'config.toml': config + exporterLines });
  const codex = connectStdio([launcher, 'app-server'], {
    env: { ...workspace.env, PATH: undefined, TURNSCOPE_HOME: undefined },
  });
  await codex.client.initialize();
  const { runTurn, startThread } = driveTurns(codex.client, workspace);
  const { id } = await runTurn(await startThread(), 'Hello.', [step(0, say('Hi.'))]);
  await codex.close();
  const { traceId } = await endedTurn(collector, id);
  expect(backend.requests[0]).toMatchObject({
    path: '/v1/traces',
    headers: { authorization: `Bearer ${collector.sendToken}`, 'content-type': 'application/json' },
  });
  expect(backend.requests.some(({ body }) => body.includes(traceId))).toBe(true);
  expect((await doctor({ ...collector.env, CODEX_HOME: workspace.codexHome })).stdout).toMatch(/ok +Codex log/);
});

test('names each fault with its fix, each setting with its source, and no secret', async () => {
  const home = throwawayHome();
  const codexHome = throwawayFolder();
  writeFiles(codexHome, { 'logs_2.sqlite': '' });
  writeFiles(home, {
    'settings.env':
      '\ufeffTURNSCOPE_RETAIN_FOR=soon\r\nTURNSCOPE_NOTIFY_URL=https://hooks.invalid/CANARY\r\nTURNSCOPE_TOKNE=CANARY\r\n',
    'tap.log': `2020-01-01T00:00:00.000Z tap 1: long ago\n${new Date().toISOString()} tap 2: cannot deliver\n`,
    'untraced/exec': '..',
  });
  const { code, stdout, stderr } = await doctor({
    TURNSCOPE_HOME: home,
    CODEX_HOME: codexHome,
    TURNSCOPE_SEND_TOKEN: 'CANARY-CANARY-CANARY',
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: 'key=CANARY',
    OTEL_EXPORTER_OTLP_ENDPOINT: 'http://me:CANARY@127.0.0.1:4318/?key=CANARY',
  });
  for (const line of [
    /TURNSCOPE_RETAIN_FOR +settings.env +soon/,
    /OTEL_EXPORTER_OTLP_ENDPOINT +environment +http:\/\/127.0.0.1:4318\/\n/,
    /fix +Settings +TURNSCOPE_RETAIN_FOR \(from settings.env\) must be/,
    /note +Settings +TURNSCOPE_TOKNE is not a setting/,
    /fix +Codex +TURNSCOPE_CODEX names no program/,
    /fix +Collector +No collector is running.*turnscope serve/,
    /note +Tap log +\S+ cannot deliver/,
    /note +Codex log .*changed shape.*inference stands alone/,
    /note +Untraced +`codex exec` ran 2 times/,
    /3 things to fix/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect(stdout + stderr).not.toMatch(/CANARY|long ago/);
  expect(code).toBe(1);
  expect(existsSync(join(home, 'bin'))).toBe(false);
});

test('tells a remote send token from a wrong one, and a collector that predates the export settings', async () => {
  const collector = await startCollector();
  const remote = async (token) => (await doctor({ TURNSCOPE_URL: collector.url, TURNSCOPE_TOKEN: token })).stdout;
  const withSendToken = await remote(collector.sendToken);
  expect(withSendToken).toMatch(/ok +Collector .*takes events/);
  expect(withSendToken).not.toContain(collector.sendToken);
  expect(await remote('wrong')).toMatch(/fix +Collector .*refused the token/);
  const { stdout } = await doctor({ ...collector.env, OTEL_EXPORTER_OTLP_ENDPOINT: 'http://127.0.0.1:4318' });
  expect(stdout).toMatch(/fix +Export .*the running collector exports nothing/);
});

test('knows every setting that the source names', async () => {
  const sources = readdirSync(join(PROJECT_ROOT, 'collector'), { recursive: true, encoding: 'utf8' })
    .filter((name) => /(?<!\.test)\.ts$/.test(name))
    .map((name) => readFileSync(join(PROJECT_ROOT, 'collector', name), 'utf8'));
  const names = new Set(sources.join('').match(/(?<=')TURNSCOPE_[A-Z_]+(?=')/g));
  expect(names).toContain('TURNSCOPE_PORT');
  const home = throwawayHome();
  writeFiles(home, { 'settings.env': [...names].map((name) => `${name}=x`).join('\n') });
  const { stdout } = await doctor({ TURNSCOPE_HOME: home });
  expect(stdout).toMatch(/TURNSCOPE_PORT +settings.env +x/);
  expect(stdout).not.toContain('is not a setting');
});

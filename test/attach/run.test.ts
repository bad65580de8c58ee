import { chmodSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readCollectorFile } from '../../collector/home/collector-address.ts';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { runTurnscope, startCollector, throwawayHome } from '../support/collector.ts';
import { filesHolding, writeFiles } from '../support/folders.ts';
import { startLocalServer } from '../support/local-server.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';
import { codexPath, turnscopeCommand } from '../support/paths.ts';
import { isAlive, runProcess, startProcess } from '../support/processes.ts';
import { startOnTerminal } from '../support/terminal.ts';
import { createWorkspace } from '../support/workspace.ts';
import { ANSWER, aiSdkCommand } from './ai-sdk.ts';

const PATH = [dirname(codexPath()), process.env.PATH].join(delimiter);

/** Runs the client with no more of the environment than PATH and what keeps Codex on the scripted model. */
function runStripped(workspace, env) {
  const { TURNSCOPE_HOME: _, ...codexEnv } = workspace.env;
  const variables = Object.entries(codexEnv).map((variable) => variable.join('='));
  const strip = ['sh', '-c', 'exec env -i PATH="$PATH" "$@"', 'sh', ...variables];
  return runProcess(turnscopeCommand('run', '--', ...strip, ...aiSdkCommand(workspace, 'codex')), {
    cwd: workspace.project,
    env: { PATH, ...env },
  });
}

async function startBackend() {
  const backend = await startOtlpBackend();
  onTestFinished(backend.close);
  return backend;
}

const turnSpans = ({ spans }) => spans.filter(({ name }) => name === 'invoke_agent codex');

test('two runs at once share the collector that one starts, and their spans are at the backend on return', async () => {
  const backend = await startBackend();
  const home = `${throwawayHome()}/it's $here`;
  onTestFinished(async () => {
    await runTurnscope(['stop'], { TURNSCOPE_HOME: home });
  });
  const env = { TURNSCOPE_HOME: home, TURNSCOPE_PORT: '0', OTEL_EXPORTER_OTLP_ENDPOINT: backend.url };
  const traceIds = ['a'.repeat(32), 'b'.repeat(32)];
  const results = await Promise.all(
    traceIds.map(async (traceId) => {
      const result = await runStripped(await createWorkspace(), {
        ...env,
        TRACEPARENT: `00-${traceId}-${'c'.repeat(16)}-01`,
      });
      expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining(ANSWER) });
      expect(turnSpans(backend).map((span) => span.traceId)).toContain(traceId);
      return result.stderr;
    }),
  );
  const { url, pid, readToken } = readCollectorFile(stateFolderAt(home));
  expect(results.sort()).toEqual(['', expect.stringContaining(`Started a collector on ${url}`)]);
  expect(isAlive(pid)).toBe(true);
  expect(filesHolding(home, `#token=${readToken}`)).toEqual([]);
  expect(readdirSync(home).filter((name) => name.startsWith('run-'))).toEqual([]);
});

test("a remote collector's address, token, label and privacy setting all survive a stripped environment", async () => {
  const [backend, workspace] = await Promise.all([startBackend(), createWorkspace()]);
  const collector = await startCollector({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url } });
  const home = throwawayHome();
  const result = await runStripped(workspace, {
    TURNSCOPE_HOME: home,
    TURNSCOPE_URL: collector.url,
    TURNSCOPE_TOKEN: collector.sendToken,
    TURNSCOPE_LABEL: 'nightly',
    TURNSCOPE_CONTENT: 'none',
  });
  expect(result).toMatchObject({ code: 0, stderr: '' });
  expect(turnSpans(backend)).toHaveLength(1);
  expect(await collector.turns()).toMatchObject([{ status: 'completed', label: 'nightly', prompt: null }]);
  expect(filesHolding(home, collector.sendToken)).toEqual([]);
});

test('a backend that refuses the spans is named, by run and by doctor, and the exit code stays', async () => {
  const [backend, workspace] = await Promise.all([startBackend(), createWorkspace()]);
  backend.answer = () => ({ status: 500 });
  const { env } = await startCollector({ env: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url } });
  expect(await runStripped(workspace, env)).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`The export to ${backend.url}/v1/traces failed`),
  });
  const doctor = await runTurnscope(['doctor'], { ...workspace.env, ...env, TURNSCOPE_CODEX: '/no/codex' });
  expect(doctor.stdout).toMatch(/fix +Export .*spans waiting\. It failed/);
});

test('keeps the exit code, and says why nothing was traced, even with no collector to be had', async () => {
  const { url } = await startLocalServer(() => {});
  const env = { TURNSCOPE_PORT: new URL(url).port, TURNSCOPE_CODEX: '/bin/echo' };
  const result = await runTurnscope(['run', '--', 'sh', '-c', 'codex exec a; codex exec b; exit 7'], env);
  expect(result).toMatchObject({ code: 7, stdout: 'exec a\nexec b\n' });
  expect(result.stderr).toMatch(/no collector could be started\. Port \d+ .* is in use/);
  expect(result.stderr).toContain('Nothing was traced. `codex exec` ran 2 times');
});

test('passes a signal on, and ends as the command ended', async () => {
  const { env } = await startCollector();
  const run = startProcess(turnscopeCommand('run', '--', 'sh', '-c', 'echo ready; exec sleep 60'), { env });
  await run.printed(/ready/);
  run.child.kill('SIGTERM');
  expect(await run.exited).toEqual({ code: null, signal: 'SIGTERM' });
  expect(run.output.stderr).toContain('Nothing was traced: the command started no `codex app-server`');
});

test('the command keeps the terminal, and gets one interrupt for one Ctrl-C', async (context) => {
  const { env } = await startCollector();
  const client = `let count = 0;
    process.on('SIGINT', () => count++ || setTimeout(() => process.exit(40 + count), 300));
    console.log('terminal:', String(process.stdin.isTTY));
    process.stdin.resume();`;
  const run = startOnTerminal(context, turnscopeCommand('run', '--', process.execPath, '-e', client), env);
  await run.printed(/terminal: true/);
  run.child.stdin.write('\x03');
  expect(await run.exited).toMatchObject({ code: 41 });
});

test("settings.env reaches the tap, and not Codex's environment", async () => {
  const collector = await startCollector();
  const codex = join(collector.home, 'env-printer');
  writeFiles(collector.home, {
    'env-printer': '#!/bin/sh\nenv\n',
    'settings.env': `TURNSCOPE_LABEL=from-the-file\nTURNSCOPE_CODEX=${codex}\n`,
  });
  chmodSync(codex, 0o755);
  const { stdout } = await collector.cli('run', '--', 'codex', 'app-server');
  expect(stdout).toMatch(/^PATH=/m);
  expect(stdout).not.toMatch(/TURNSCOPE_(LABEL|CODEX)/);
  const [{ sessionId }] = await collector.api('/api/signals');
  expect((await collector.api(`/api/sessions/${sessionId}`)).session.label).toBe('from-the-file');
});

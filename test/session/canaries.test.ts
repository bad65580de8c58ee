import { expect, onTestFinished, test } from 'vitest';
import { startCollector, throwawayHome } from '../support/collector.ts';
import { filesHolding, writeFiles } from '../support/folders.ts';
import { exec, patch, say, step } from '../support/model-script.ts';
import { startOtlpBackend } from '../support/otlp-backend.ts';
import { endedTurn, traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';

// Plain words, so that it is the allow-list that keeps them out and not the masking of what looks like a key.
const NEVER_KEPT = ['canaryInConfig', 'canaryInLogin', 'canaryInOutput', 'canaryInDiff', 'canaryInAnswer'];
const KEPT_LOCALLY = ['canaryInPrompt', 'canaryInCommand'];

test('secrets reach neither the state folder nor the export, and a prompt stays local', async () => {
  // The collector starts last, so that the spool is searched too.
  const home = throwawayHome();
  const codex = await traceCodex(
    { home },
    { config: { provider: 'requires_openai_auth = true\nhttp_headers = { x-key = "canaryInConfig" }' } },
  );
  writeFiles(codex.project, { 'canaryInCommand.txt': 'canaryInOutput\n' });
  await codex.client.request('config/read');
  await codex.client.request('account/login/start', { type: 'apiKey', apiKey: 'canaryInLogin' });
  await codex.client.request('getAuthStatus', { includeToken: true });
  const { id } = await codex.runTurn(await codex.startThread(), 'Read canaryInPrompt.', [
    step(0, exec('cat canaryInCommand.txt'), patch('*** Add File: notes.txt\n+canaryInDiff')),
    step(0, say('It says canaryInAnswer.')),
  ]);
  await codex.close();

  const wire = JSON.stringify(codex.client.received);
  for (const canary of [...NEVER_KEPT, ...KEPT_LOCALLY]) expect(wire).toContain(canary);
  const expectOnlyPreviewsOnDisk = () => {
    for (const canary of NEVER_KEPT) expect(filesHolding(home, canary), canary).toEqual([]);
    for (const canary of KEPT_LOCALLY) expect(filesHolding(home, canary), canary).not.toEqual([]);
  };
  expectOnlyPreviewsOnDisk();

  const backend = await startOtlpBackend();
  onTestFinished(backend.close);
  const collector = await startCollector({ home, env: { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url } });
  const { traceId } = await endedTurn(collector, id);
  await collector.flush();
  await until(() => backend.spans.some((span) => span.traceId === traceId && span.name === 'invoke_agent codex'));
  await collector.kill('SIGTERM');

  expectOnlyPreviewsOnDisk();
  expect(backend.spans.map(({ name }) => name)).toContain('execute_tool exec_command');
  const exported = backend.requests.map(({ body }) => body).join('\n');
  expect(exported).not.toContain('canaryIn');
  expect(exported).not.toContain(codex.project);
});

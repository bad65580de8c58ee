import { expect, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { countUntracedLaunch } from '../../collector/tap/untraced-launches.ts';
import { fakeTap } from '../support/batches.ts';
import { eventually, openPage } from '../support/browser.ts';
import { startCollector, throwawayHome } from '../support/collector.ts';
import { startLocalServer } from '../support/local-server.ts';
import { endedTurn } from './scenes.ts';

test('the empty page names untraced launches, until a watched thread shows as status only', async (context) => {
  const home = throwawayHome();
  countUntracedLaunch(stateFolderAt(home), 'exec');
  const collector = await startCollector({ home });
  const page = await openPage(context, collector.signInUrl);
  await page.getByText('codex exec, 1 time').waitFor();

  const waiting = { type: 'thread-status', atMs: Date.now(), threadId: 'one', status: 'active', waitingOn: 'approval' };
  await collector.send(fakeTap({ mode: 'watch' }).batch([waiting]));
  await eventually(() => page.getByRole('region', { name: 'Needs you' }).innerText()).toContain('Status only');
});

test('a backend that refuses shows as a backlog with its last error', async (context) => {
  const backend = await startLocalServer((_, response) => response.writeHead(503).end());
  const env = { OTEL_EXPORTER_OTLP_ENDPOINT: backend.url, OTEL_EXPORTER_OTLP_TIMEOUT: '300' };
  const collector = await startCollector({ env });
  await endedTurn(collector, 'Done', 0, 1000);
  const page = await openPage(context, collector.signInUrl);

  await eventually(() => page.getByRole('alert').innerText()).toMatch(/\d+ spans not exported yet\. Last error/);
  expect(await page.getByRole('alert').innerText()).toContain(
    (await collector.board()).health.export.lastError.message,
  );
});

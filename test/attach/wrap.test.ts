import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startCollector } from '../support/collector.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { until } from '../support/until.ts';

test('wrap passes a Codex command with no wire through, with no false signal, and status says why nothing shows', async () => {
  const collector = await startCollector();
  const folder = throwawayFolder();
  const codex = join(folder, 'codex');
  writeFiles(folder, { codex: '#!/bin/sh\necho "plain words: $*"\n' });
  chmodSync(codex, 0o755);

  for (const args of [['--version'], ['exec', 'hello']]) {
    expect(await collector.cli('wrap', '--', codex, ...args)).toMatchObject({
      code: 0,
      stdout: `plain words: ${args.join(' ')}\n`,
      stderr: '',
    });
  }
  await collector.flush();
  expect(await collector.api('/api/signals')).toEqual([]);
  await until(async () => (await collector.cli('status')).stdout.includes('`codex exec` ran 1 time'));
});

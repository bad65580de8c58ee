import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkSchema } from '../../collector/tap/schema-check.ts';
import { throwawayFolder } from '../support/folders.ts';
import { codexPath } from '../support/paths.ts';
import { runProcess } from '../support/processes.ts';

async function pinnedSchema() {
  const folder = throwawayFolder();
  const command = [codexPath(), 'app-server', 'generate-json-schema', '--experimental', '--out', folder];
  expect(await runProcess(command, { env: { CODEX_HOME: throwawayFolder() } })).toMatchObject({ code: 0 });
  return folder;
}

test('the pinned Codex has all that the tap reads, and no server request or item type that it has not considered', async () => {
  expect(checkSchema(await pinnedSchema())).toEqual({ missing: [], unconsideredAsks: [], unconsideredItemTypes: [] });
});

test('a Codex that renames a field, a method or an item type is found out', async () => {
  const folder = await pinnedSchema();
  const file = join(folder, 'codex_app_server_protocol.schemas.json');
  const renamed = readFileSync(file, 'utf8')
    .replaceAll('"willRetry"', '"retries"')
    .replaceAll('"turn/completed"', '"turn/ended"')
    .replaceAll('"item/tool/call"', '"item/tool/run"')
    .replaceAll('"imageView"', '"pictureView"');
  writeFileSync(file, renamed);
  expect(checkSchema(folder)).toEqual({
    missing: ['turn/completed', 'item/tool/call', 'item type imageView', 'ErrorNotification.willRetry'],
    unconsideredAsks: ['item/tool/run'],
    unconsideredItemTypes: ['pictureView'],
  });
});

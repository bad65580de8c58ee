import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { runProcess } from '../support/processes.ts';

test('a user with no home folder, as in many containers, still gets a session', async () => {
  const folder = throwawayFolder();
  writeFiles(folder, {
    'no-home.cjs': "const os = require('node:os'); os.homedir = os.userInfo = () => { throw new Error('ENOENT'); };",
  });
  const env = { NODE_OPTIONS: `--require "${join(folder, 'no-home.cjs')}"`, TURNSCOPE_HOME: join(folder, 'state') };
  const input = '{"method":"initialized"}\n';
  expect(await runProcess(turnscopeCommand('wrap', '--', 'cat'), { env, input })).toMatchObject({
    code: 0,
    stdout: input,
    stderr: '',
  });
});

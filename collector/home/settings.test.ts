import { writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { readSettings } from './settings.ts';
import { findStateFolder, stateFolderAt } from './state-folder.ts';

test.each(['utf8', 'utf16le'])(
  'settings.env is read as people save it, in %s, and the environment wins',
  (encoding) => {
    const folder = stateFolderAt(throwawayFolder());
    const text =
      '\ufeffTURNSCOPE_CONTENT=none\r\n\r\n  # a comment\r\nexport turnscope_label = "job 7"\r\nTURNSCOPE_PORT=1\r\nPATH=/x';
    writeFileSync(folder.settingsFile, text, encoding);
    expect(Object.fromEntries(readSettings(folder, { TURNSCOPE_PORT: '2' }))).toEqual({
      TURNSCOPE_CONTENT: { value: 'none', source: 'settings.env' },
      TURNSCOPE_LABEL: { value: 'job 7', source: 'settings.env' },
      TURNSCOPE_PORT: { value: '2', source: 'environment' },
    });
  },
);

test('a ~ that no shell expanded is the home folder', () => {
  expect(findStateFolder({ TURNSCOPE_HOME: '~/state' }).root).toBe(join(homedir(), 'state'));
});

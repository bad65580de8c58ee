import { readdirSync } from 'node:fs';
import { DatabaseSync } from '@photostructure/sqlite';
import { expect, test } from 'vitest';
import { throwawayFolder } from '../../test/support/folders.ts';
import { codexLogFile, readCodexWarnings } from './codex-log.ts';

function codexHome() {
  const home = throwawayFolder();
  const database = new DatabaseSync(codexLogFile(home));
  database.exec(`
    CREATE TABLE logs (id INTEGER PRIMARY KEY, ts, ts_nanos, level, target, feedback_log_body, process_uuid);
    INSERT INTO logs VALUES
      (1, 1800000000, 0, 'WARN', 'codex_app_server', 'read before', 'pid:7:a'),
      (2, 1700000000, 0, 'WARN', 'codex_app_server', 'an earlier process', 'pid:7:b'),
      (3, 1800000000, 0, 'WARN', 'codex_app_server', 'another process', 'pid:77:c'),
      (4, 1800000000, 0, 'INFO', 'codex_app_server', 'no warning', 'pid:7:a'),
      (5, 1800000001, 5000000, 'WARN', 'codex_app_server::transport', 'wanted', 'pid:7:a')`);
  database.close();
  return home;
}
const QUERY = { pids: [7, 8], sinceMs: 1_800_000_000_000, afterRowId: 1 };

test("reads only the new warnings of the session's own processes", () => {
  const home = codexHome();
  expect(readCodexWarnings(home, QUERY)).toEqual([{ id: 5, atMs: 1_800_000_001_005, message: 'wanted' }]);
  expect(readCodexWarnings(home, { ...QUERY, pids: [] })).toEqual([]);
});

test.runIf(process.platform === 'linux')('leaves no file open', () => {
  const home = codexHome();
  const before = readdirSync('/proc/self/fd').length;
  for (let read = 0; read < 20; read++) readCodexWarnings(home, QUERY);
  expect(readdirSync('/proc/self/fd')).toHaveLength(before);
});

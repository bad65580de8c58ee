import { spawn } from 'node:child_process';
import { closeSync, fstatSync, openSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../shared/user-error.ts';
import { type CollectorFile, readCollectorFile } from '../../home/collector-address.ts';
import type { Settings } from '../../home/settings.ts';
import { createStateFolder, type StateFolder } from '../../home/state-folder.ts';
import { isCollectorRunning } from '../api-client.ts';
import { waitUntil } from '../wait-until.ts';
import { TURNSCOPE_BIN } from './launcher.ts';

const START_PATIENCE_MS = 30_000;

export const collectorLogFile = (folder: StateFolder): string => join(folder.root, 'collector.log');

/** Gives its process id and what it has logged, once some collector runs or this one has given up. */
async function tryServe(folder: StateFolder, flags: string[]): Promise<{ pid?: number; logged: string }> {
  const log = openSync(collectorLogFile(folder), 'a', 0o600);
  const earlierBytes = fstatSync(log).size;
  // Its stdout holds the sign-in link, which belongs in no log.
  const child = spawn(process.execPath, [TURNSCOPE_BIN, 'serve', ...flags], {
    detached: true,
    stdio: ['ignore', 'ignore', log],
    windowsHide: true,
  });
  child.unref();
  closeSync(log);
  await waitUntil(() => isCollectorRunning(folder) || (child.exitCode ?? child.signalCode) !== null, START_PATIENCE_MS);
  return { pid: child.pid, logged: readFileSync(collectorLogFile(folder)).toString('utf8', earlierBytes) };
}

/** Starts a collector that outlives us. Gives nothing if someone else's start came first. */
export async function startBackgroundCollector(folder: StateFolder, settings: Settings): Promise<CollectorFile | null> {
  createStateFolder(folder);
  let { pid, logged } = await tryServe(folder, []);
  // Another user or CI job may hold the default port, and taps find the collector on any.
  if (!isCollectorRunning(folder) && /is in use/.test(logged) && !settings.has('TURNSCOPE_PORT')) {
    ({ pid, logged } = await tryServe(folder, ['--port', '0']));
  }
  if (/already running/.test(logged)) await waitUntil(() => isCollectorRunning(folder), START_PATIENCE_MS);
  if (!isCollectorRunning(folder)) {
    throw new UserError(/^turnscope: (.*)/m.exec(logged)?.[1] ?? `See ${collectorLogFile(folder)}.`);
  }
  const file = readCollectorFile(folder);
  return file?.pid === pid ? file : null;
}

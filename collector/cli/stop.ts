import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../shared/user-error.ts';
import { readCollectorFile } from '../home/collector-address.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { isOurProcessAlive } from '../tap/processes.ts';
import { type Api, connect, isCollectorRunning, NoCollectorError } from './api-client.ts';
import { printLine } from './terminal/print.ts';

const PATIENCE_MS = 30_000;
const POLL_MS = 25;

export async function stop(): Promise<void> {
  const folder = findStateFolder();
  if (!readSettings(folder).has('TURNSCOPE_URL') && !isCollectorRunning(folder)) {
    return printLine('No collector is running.');
  }
  const api = connect(folder);
  const pid = api.isLocal ? readCollectorFile(folder)?.pid : undefined;
  const isGone = async (): Promise<boolean> => (pid ? hasExited(pid) : isSilent(api));

  await api.post('/api/stop');
  for (const deadlineMs = Date.now() + PATIENCE_MS; !(await isGone()); await sleep(POLL_MS)) {
    if (Date.now() > deadlineMs) {
      throw new UserError('The collector agreed to stop but is still running. Look at its output, or end its process.');
    }
  }
  printLine('The collector has stopped.');
}

/** Only then are its port and its store free. A process keeps its id until its parent asks how it ended. */
function hasExited(pid: number): boolean {
  if (process.platform !== 'linux') return !isOurProcessAlive(pid);
  try {
    return /^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return true;
  }
}

const isSilent = (api: Api): Promise<boolean> =>
  api.get('/api/health').then(
    () => false,
    (error) => error instanceof NoCollectorError,
  );

import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../shared/user-error.ts';
import { readCollectorFile } from '../home/collector-address.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { connect, isCollectorRunning, NoCollectorError } from './api-client.ts';
import { printLine } from './terminal/print.ts';

const PATIENCE_MS = 30_000;
const POLL_MS = 25;

export async function stop(): Promise<void> {
  const folder = findStateFolder();
  if (!readSettings(folder).has('TURNSCOPE_URL') && !isCollectorRunning(folder)) {
    return printLine('No collector is running.');
  }
  const api = connect(folder);
  // A service manager may start the next one at once, so it is this process that must go.
  const pid = readCollectorFile(folder)?.pid;
  const isGone = async (): Promise<boolean> =>
    api.isLocal
      ? !isCollectorRunning(folder) || readCollectorFile(folder)?.pid !== pid
      : api.get('/api/health').then(
          () => false,
          (error) => error instanceof NoCollectorError,
        );

  await api.post('/api/stop');
  for (const deadlineMs = Date.now() + PATIENCE_MS; !(await isGone()); await sleep(POLL_MS)) {
    if (Date.now() > deadlineMs) {
      throw new UserError('The collector agreed to stop but is still running. Look at its output, or end its process.');
    }
  }
  printLine('The collector has stopped.');
}

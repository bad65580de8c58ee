import { UserError } from '../../shared/user-error.ts';
import { readCollectorFile } from '../home/collector-address.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { hasExited } from '../tap/process-state.ts';
import { type Api, connect, isCollectorRunning, NoCollectorError } from './api-client.ts';
import { printLine } from './terminal/print.ts';
import { waitUntil } from './wait-until.ts';

const PATIENCE_MS = 30_000;

export async function stop(): Promise<void> {
  const folder = findStateFolder();
  if (!readSettings(folder).has('TURNSCOPE_URL') && !isCollectorRunning(folder)) {
    return printLine('No collector is running.');
  }
  const api = connect(folder);
  const pid = api.isLocal ? readCollectorFile(folder)?.pid : undefined;
  // Only once its process is gone are its port and its store free.
  const isGone = async (): Promise<boolean> => (pid ? hasExited(pid) : isSilent(api));

  await api.post('/api/stop');
  if (!(await waitUntil(isGone, PATIENCE_MS))) {
    throw new UserError('The collector agreed to stop but is still running. Look at its output, or end its process.');
  }
  printLine('The collector has stopped.');
}

const isSilent = (api: Api): Promise<boolean> =>
  api.get('/api/health').then(
    () => false,
    (error) => error instanceof NoCollectorError,
  );

import { UserError } from '../../shared/user-error.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { findCodexHome } from '../tap/socket/address.ts';
import { collectorLogFile } from './attach/background-collector.ts';
import { TURNSCOPE_BIN } from './attach/launcher.ts';
import { launchdAgent, systemdUnit } from './attach/service-files.ts';
import { shellOnlyWarning } from './attach/shell-settings.ts';
import { printError } from './terminal/print.ts';

export function service({ watch }: { watch?: boolean }): void {
  const folder = findStateFolder();
  const argv = [process.execPath, TURNSCOPE_BIN, watch ? 'watch' : 'serve'];
  if (process.platform === 'win32') {
    throw new UserError(
      `Windows has neither systemd nor launchd. Have Task Scheduler run this at logon: "${argv.join('" "')}"`,
    );
  }
  const write = process.platform === 'darwin' ? launchdAgent : systemdUnit;
  process.stdout.write(
    write({
      name: watch ? 'turnscope-watch' : 'turnscope',
      description: watch ? "turnscope's watch on the Codex daemon" : 'turnscope collector and dashboard',
      argv,
      env: { TURNSCOPE_HOME: folder.root, ...(watch && { CODEX_HOME: findCodexHome() }) },
      logFile: collectorLogFile(folder),
    }),
  );
  const warning = shellOnlyWarning(folder, readSettings(folder), ['TURNSCOPE_HOME']);
  if (warning) printError(warning);
}

import { passThrough } from '../tap/child.ts';
import { classifyLaunch, type Launch } from '../tap/codex-arguments.ts';
import { runTapped } from '../tap/run-tapped.ts';

const CODEX = /(^|[\\/])codex(\.\w+)?$/i;

/** Any program may stand in front of an app-server, so one that we cannot place is tapped. */
function classifyCommand(command: string[]): Launch {
  const [program = '', ...args] = command;
  const subcommandAt = command.indexOf('app-server');
  if (subcommandAt > 0) return classifyLaunch(command.slice(subcommandAt));
  const launch = CODEX.test(program) ? classifyLaunch(args) : undefined;
  // Off a terminal, a `codex` with no subcommand can only be a script that starts the app-server itself.
  return !launch || (launch.untraced === 'interactive' && !process.stdout.isTTY) ? { isStdioServer: true } : launch;
}

export async function wrap(command: string[]): Promise<void> {
  const { isStdioServer, untraced } = classifyCommand(command);
  if (isStdioServer) return runTapped(command);
  // What the rest read and write is not JSON lines: a tap would report anomalies, or wait for a newline for ever.
  if (untraced) (await import('./attach/count-untraced.ts')).countUntraced(untraced);
  await passThrough(command);
}

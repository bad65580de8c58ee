import { passThrough } from '../tap/child.ts';
import { classifyLaunch } from '../tap/codex-arguments.ts';
import { runTapped } from '../tap/run-tapped.ts';

export async function wrap(command: string[]): Promise<void> {
  // What these read and write is not JSON lines, and waiting for a newline could hang it.
  const subcommandAt = command.indexOf('app-server');
  const hasNoWire = subcommandAt > 0 && !classifyLaunch(command.slice(subcommandAt)).isStdioServer;
  await (hasNoWire ? passThrough(command) : runTapped(command));
}

import { startChild } from './child.ts';

/** Runs an app-server behind a tap on this process's stdio, and ends as it ends. */
export async function runTapped(command: string[]): Promise<never> {
  // The server comes first, so that it starts up while the rest of the tap loads.
  const child = await startChild(command, 'pipe');
  // Node throws away the unread output of a child that has exited, unless something listens for `readable`.
  const outputs = [child.process.stdout, child.process.stderr];
  const hold = (): void => {};
  for (const output of outputs) output?.on('readable', hold);
  const { relayStdio } = await import('./stdio-relay.ts');
  for (const output of outputs) output?.off('readable', hold);
  return relayStdio(child);
}

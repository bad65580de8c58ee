import { type ChildProcess, spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { constants } from 'node:os';
import type { Ending } from './session-tap.ts';

const FORWARDED_SIGNALS: NodeJS.Signals[] =
  process.platform === 'win32'
    ? ['SIGINT', 'SIGHUP']
    : ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGUSR1', 'SIGUSR2'];
const OUR_TOKENS = /^TURNSCOPE_\w*TOKEN$/i;
/** As shells have it. */
const CANNOT_RUN = 127;

/** `signalled` resolves once someone has told us to stop, be it before or after the child ended. */
export type Child = { process: ChildProcess; ended: Promise<Ending>; signalled: Promise<void> };

export function exitCannotRun(reason: string): never {
  process.stderr.write(`turnscope: ${reason}\n`);
  return process.exit(CANNOT_RUN);
}

/** Starts a command in our place: with our environment less our tokens, and getting our signals. */
export async function startChild([command = '', ...args]: string[], stdio: 'pipe' | 'inherit'): Promise<Child> {
  // cross-spawn changes nothing outside Windows, and loading it would delay every session.
  const spawnCommand: typeof spawn =
    process.platform === 'win32' ? createRequire(import.meta.url)('cross-spawn') : spawn;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OUR_TOKENS.test(name)));
  let child: ChildProcess;
  let forwardedSignal: string | undefined;
  // Before the spawn, so that no signal can end us and leave the child behind.
  const signalled = new Promise<void>((resolve) => {
    for (const signal of FORWARDED_SIGNALS) {
      process.on(signal, () => {
        // A Windows console signals the child itself, and `kill` there would give it no chance to clean up.
        if (process.platform !== 'win32') child.kill(signal);
        if (signal.startsWith('SIGUSR')) return;
        forwardedSignal = signal;
        resolve();
      });
    }
  });
  try {
    child = spawnCommand(command, args, { env, stdio });
    await new Promise((resolve, reject) => child.on('spawn', resolve).on('error', reject));
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause =
      code === 'ENOENT' ? 'it was not found. Check PATH, or give its full path' : `${code}. Check that it is a program`;
    exitCannotRun(`cannot run "${command}": ${cause}.`);
  }
  const ended = new Promise<Ending>((resolve) => {
    child.on('exit', (code, signal) =>
      resolve({ exitCode: code ?? undefined, signal: signal ?? undefined, forwardedSignal }),
    );
  });
  return { process: child, ended, signalled };
}

/** Ends this process the way the child ended. */
export function exitAs({ exitCode, signal }: Ending): never {
  if (!signal) return process.exit(exitCode);
  // Node ignores a few signals from the start. Taking away a listener puts the default action back.
  if (signal !== 'SIGKILL') process.on(signal, () => {}).removeAllListeners(signal);
  process.kill(process.pid, signal);
  return process.exit(128 + constants.signals[signal as NodeJS.Signals]);
}

/** Runs a command that has no wire to tap. */
export async function passThrough(command: string[]): Promise<never> {
  const child = await startChild(command, 'inherit');
  return exitAs(await child.ended);
}

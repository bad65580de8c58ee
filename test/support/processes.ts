import { spawn } from 'node:child_process';
import { onTestFinished } from 'vitest';
import { until } from './until.ts';

export type Env = Record<string, string | undefined>;
type Exit = { code: number | null; signal: NodeJS.Signals | null };
export type LaunchOptions = { env?: Env; cwd?: string };

/** None of the developer's own `TURNSCOPE_*`, `OTEL_*`, proxy or colour settings reach the program under test. */
const cleanEnv = (env: Env = {}): Env => ({ PATH: process.env.PATH, LANG: 'C.UTF-8', ...env });

/** Starts a process group that is killed when the test ends. */
export function launch([command = '', ...args]: string[], { env, cwd }: LaunchOptions = {}) {
  const child = spawn(command, args, { cwd, env: cleanEnv(env), detached: true });
  // A child that has gone shows in its exit status.
  child.stdin.on('error', () => {});
  const exited = new Promise<Exit>((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => resolve({ code, signal }));
  });
  onTestFinished(async () => {
    if (child.pid && isAlive(-child.pid)) process.kill(-child.pid, 'SIGKILL');
    await exited;
  });
  return { child, exited };
}

/** Like `launch`, and keeps what the process prints. */
export function startProcess(argv: string[], options?: LaunchOptions) {
  const { child, exited } = launch(argv, options);
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  let hasExited = false;
  child.on('close', () => {
    hasExited = true;
  });
  /** Waits for stdout to match, and fails with the process's own words if it exits first. */
  const printed = (pattern: RegExp) =>
    until(() => {
      const match = output.stdout.match(pattern);
      if (!match && hasExited) throw new Error(`${argv.join(' ')} exited early:\n${output.stdout}${output.stderr}`);
      return match;
    });
  return { child, exited, output, printed };
}

export async function runProcess(argv: string[], options?: LaunchOptions & { input?: string }) {
  const { child, exited, output } = startProcess(argv, options);
  child.stdin.end(options?.input);
  return { ...(await exited), ...output };
}

/** A negative id asks about a whole process group. */
export function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

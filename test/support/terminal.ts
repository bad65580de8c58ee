import type { TestContext } from 'vitest';
import { type Env, startProcess } from './processes.ts';
import { needProgram } from './programs.ts';

const quoted = (word: string) => `'${word.replaceAll("'", `'\\''`)}'`;

/** Runs a command on a terminal of its own, through util-linux's `script`. What you write to stdin is typed. */
export function startOnTerminal(context: TestContext, argv: string[], env: Env, columns = 100) {
  context.skip(process.platform !== 'linux', 'needs the script of util-linux');
  const command = `stty cols ${columns} rows 50; exec ${argv.map(quoted).join(' ')}`;
  return startProcess([needProgram(context, 'script'), '--quiet', '--return', '--command', command, '/dev/null'], {
    env: { TERM: 'xterm-256color', ...env },
  });
}

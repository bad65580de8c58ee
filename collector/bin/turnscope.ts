#!/usr/bin/env node
const [name, separator, ...command] = process.argv.slice(2);
// The tap is in the way of every session's start, so it does not wait for the command-line parser to load.
if (name === 'wrap' && separator === '--' && command.length > 0) {
  const { wrap } = await import('../cli/wrap.ts');
  await wrap(command);
} else {
  const { runProgram } = await import('../cli/program.ts');
  await runProgram(process.argv);
}

export {};

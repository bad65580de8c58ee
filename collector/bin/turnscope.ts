#!/usr/bin/env node
import { wrap } from '../cli/wrap.ts';

const [name, separator, ...command] = process.argv.slice(2);
// The tap is in the way of every session's start, so it does not wait for the command-line parser to load.
if (name === 'wrap' && separator === '--' && command.length > 0) {
  void wrap(command);
} else {
  void import('../cli/program.ts').then(({ runProgram }) => runProgram(process.argv));
}

#!/usr/bin/env node
const { runProgram } = await import('../cli/program.ts');
await runProgram(process.argv);

export {};

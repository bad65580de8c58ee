import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UserError } from '../../shared/user-error.ts';

export async function runProgram(argv: string[]): Promise<void> {
  const program = new Command('turnscope').description(manifest.description).version(manifest.version);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    program.error(`turnscope: ${error.message}`);
  }
}

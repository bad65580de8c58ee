import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { UserError } from '../../shared/user-error.ts';
import { addCommands } from './commands.ts';
import { EXIT_CANNOT_ANSWER } from './exit-codes.ts';

export async function runProgram(argv: string[]): Promise<void> {
  const program = new Command('turnscope')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .showHelpAfterError('Add --help to see the options and an example.')
    .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT_CANNOT_ANSWER))
    .addHelpText('after', '\nTo look around with no Codex and no account:\n  turnscope demo');
  addCommands(program);
  try {
    await program.parseAsync(argv);
  } catch (error) {
    if (error instanceof UserError) (await import('./terminal/print.ts')).printError(error.message);
    else console.error(error);
    process.exit(process.exitCode || 1);
  }
}

import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { TestContext } from 'vitest';

/**
 * The path of the first of these outside programs that is on PATH. Without one the test is skipped and says why;
 * under CI it fails, so that a missing program cannot pass for a green run.
 */
export function needProgram(context: Pick<TestContext, 'skip' | 'task'>, ...names: string[]) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const path = names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  if (path) return path;
  const reason = `needs ${names.join(' or ')} on PATH`;
  if (process.env.CI) throw new Error(`This test ${reason}.`);
  process.stderr.write(`Skipped "${context.task.name}": it ${reason}.\n`);
  return context.skip(reason);
}

import { join } from 'node:path';
import { exec, say, step } from '../support/model-script.ts';
import type { Workspace } from '../support/workspace.ts';

export const ANSWER = 'The cart adds up cents.';

/** The command line of a real third-party client, whose one turn runs a command and then answers. */
export function aiSdkCommand({ model }: Workspace, codexPath: string) {
  const prompt = 'What does the cart do?';
  model.script(prompt, [step(0, exec('cat src/cart.js')), step(0, say(ANSWER))]);
  return [process.execPath, join(import.meta.dirname, 'ai-sdk-client.mjs'), codexPath, prompt];
}

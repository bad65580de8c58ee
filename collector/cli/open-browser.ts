import { join } from 'node:path';
import { html } from 'hono/html';
import { writePrivateFile } from '../home/private-file.ts';
import { createStateFolder, type StateFolder } from '../home/state-folder.ts';
import { printError } from './terminal/print.ts';

/**
 * Every user of the machine can read a program's arguments, so the browser is given a private file that leads on to
 * the link. The link has just been printed, so a machine with no browser is no failure.
 */
export async function openBrowser(link: string, folder: StateFolder): Promise<void> {
  const file = join(folder.root, 'sign-in.html');
  try {
    createStateFolder(folder);
    const page = html`<!doctype html><meta charset="utf-8"><title>turnscope</title>
<meta http-equiv="refresh" content="0; url=${link}"><a href="${link}">Open turnscope</a>`;
    writePrivateFile(file, String(page));
    // It is an ES module, and the build is CommonJS.
    const { default: open } = await import('open');
    await open(file);
  } catch {
    printError('Could not start a browser. Open the link above yourself.');
  }
}

import open from 'open';
import { printError } from './terminal/print.ts';

/** For a link that has just been printed, so a machine with no browser is no failure. */
export async function openBrowser(link: string): Promise<void> {
  await open(link).catch(() => printError('Could not start a browser. Open the link above yourself.'));
}

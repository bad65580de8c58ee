import { readCollectorFile } from '../home/collector-address.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { connect } from './api-client.ts';
import { type PublishedAddress, signInLink } from './sign-in-link.ts';
import { printLine } from './terminal/print.ts';

export async function open(flags: { print?: boolean }): Promise<void> {
  const folder = findStateFolder();
  const api = connect(folder);
  // A link with a wrong token would fail later, in the browser, with less to go on.
  await api.get('/api/health');
  const local: PublishedAddress | null = api.isLocal ? readCollectorFile(folder) : null;
  const link = signInLink(local?.publicUrl ?? api.url, api.token);
  printLine(link);
  if (!flags.print) await (await import('./open-browser.ts')).openBrowser(link, folder);
}

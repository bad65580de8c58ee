import { connect } from './api-client.ts';
import { printLine } from './terminal/print.ts';

export async function open(flags: { print?: boolean }): Promise<void> {
  const api = connect();
  // A link with a wrong token would fail later, in the browser, with less to go on.
  await api.get('/api/health');
  const link = `${api.url}/#token=${encodeURIComponent(api.token)}`;
  printLine(link);
  if (!flags.print) await (await import('./open-browser.ts')).openBrowser(link);
}

import { UserError } from '../../../shared/user-error.ts';
import { type CollectorAddress, findCollector } from '../../home/collector-address.ts';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';

/** The routes under /v1 take the send token, and not the read token that commands otherwise use. Call `connect` first. */
export async function postAsTap(folder: StateFolder, settings: Settings, path: string, body?: string): Promise<void> {
  const { url, token } = findCollector(folder, settings, 'sendToken') as CollectorAddress;
  const { origin } = new URL(url);
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const { status } = await fetch(url + path, { method: 'POST', headers, body }).catch(({ cause }) => {
    throw new UserError(`No collector answers at ${origin} (${cause?.code ?? 'no reply'}). Check that it runs.`);
  });
  if (status === 401) {
    throw new UserError(
      `The collector at ${origin} refused the token. Set TURNSCOPE_TOKEN to the sendToken in its collector.json.`,
    );
  }
  if (status !== 200) throw new UserError(`The collector at ${origin} answered with HTTP ${status}. Look at its log.`);
}

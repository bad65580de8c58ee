import type { Health } from '../../../shared/api.ts';
import { plural } from '../../../shared/format.ts';
import { readExportSettings, withoutSecrets } from '../../export/export-settings.ts';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { destinationFolder, drainDestination } from '../../tap/spool.ts';
import { connect } from '../api-client.ts';

/** A collector keeps the settings that it started with. */
export function staleExportWarning(settings: Settings, health: Health): string | undefined {
  const { traces } = readExportSettings(Object.fromEntries([...settings].map(([name, { value }]) => [name, value])));
  const wanted = traces && withoutSecrets(traces.url);
  if (!wanted || wanted === health.export.endpoint) return undefined;
  return `Your settings export to ${wanted}, but the running collector exports ${health.export.endpoint ? `to ${health.export.endpoint}` : 'nothing'}. Run \`turnscope stop\` and start it again.`;
}

/** Gets what the taps left to the collector, and on to the tracing backend. Gives what fell short of that. */
export async function deliverEverything(folder: StateFolder, settings: Settings): Promise<string | undefined> {
  const sender = connect(folder, 'sendToken');
  if (!sender.isLocal) {
    await drainDestination(destinationFolder(folder, sender.url), (json, behind) =>
      sender.post(`/v1/events?sentAtMs=${Date.now()}&behind=${behind}`, JSON.parse(json)),
    );
  }
  await sender.post('/v1/flush');
  // The token for a remote collector can only send.
  if (!sender.isLocal) return undefined;
  const health = await connect(folder).get<Health>('/api/health');
  const { endpoint, backlogSpans, lastError } = health.export;
  // An error from before this process started, with nothing left waiting, concerns someone else's spans.
  if (!lastError || (backlogSpans === 0 && lastError.atMs < performance.timeOrigin))
    return staleExportWarning(settings, health);
  return `The export to ${endpoint} failed, with ${plural(backlogSpans, 'span')} left to try again: ${lastError.message}`;
}

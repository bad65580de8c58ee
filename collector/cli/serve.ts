import { readSettings } from '../home/settings.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { FLAG_SETTINGS } from './serve/options.ts';
import { startCollector } from './serve/start-collector.ts';
import { HOW_TO_ATTACH } from './views/words.ts';

type ServeFlags = Partial<Record<keyof typeof FLAG_SETTINGS, string>>;

export async function serve(flags: ServeFlags): Promise<void> {
  const folder = findStateFolder();
  const settings = readSettings(folder);
  for (const [flag, name] of Object.entries(FLAG_SETTINGS)) {
    const value = flags[flag as keyof ServeFlags];
    if (value !== undefined) settings.set(name, { value: value.trim(), source: 'flag' });
  }

  const collector = await startCollector({ folder, settings });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, collector.stop);
  console.log(`turnscope is listening on ${collector.url}, with its state in ${folder.root}`);
  console.log(`Dashboard: ${collector.signInUrl}`);
  if (collector.tracesEndpoint) console.log(`Exporting traces to ${collector.tracesEndpoint}`);
  console.log(HOW_TO_ATTACH);
  await collector.stopped;
  // The SDK's exporter has a retry timer that cannot be cancelled.
  process.exit();
}

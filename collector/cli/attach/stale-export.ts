import type { Health } from '../../../shared/api.ts';
import { readExportSettings, withoutSecrets } from '../../export/export-settings.ts';
import { type Settings, valuesOf } from '../../home/settings.ts';

/** A collector keeps the settings that it started with. */
export function staleExportWarning(settings: Settings, health: Health): string | undefined {
  const { traces } = readExportSettings(valuesOf(settings));
  const wanted = traces && withoutSecrets(traces.url);
  if (!wanted || wanted === health.export.endpoint) return undefined;
  return `Your settings export to ${wanted}, but the running collector exports ${health.export.endpoint ? `to ${health.export.endpoint}` : 'nothing'}. Run \`turnscope stop\` and start it again.`;
}

import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';

/** A service or a desktop editor starts without this shell's environment. `carried` names what gets there anyway. */
export function shellOnlyWarning(folder: StateFolder, settings: Settings, carried: string[]): string | undefined {
  const names = [...settings].flatMap(([name, { source }]) =>
    source === 'environment' && !carried.includes(name) ? name : [],
  );
  if (names.length === 0) return undefined;
  return `Set in this shell only, where services and desktop apps do not look: ${names.join(', ')}. To apply everywhere, put settings in ${folder.settingsFile}.`;
}

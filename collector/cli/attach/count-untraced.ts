import { openTapHome, type TapHome } from '../../tap/tap-home.ts';
import { countUntracedLaunch } from '../../tap/untraced-launches.ts';

/** Never fails, since Codex must start all the same. */
export function countUntraced(subcommand: string, { folder, log }: TapHome = openTapHome()): void {
  try {
    countUntracedLaunch(folder, subcommand);
  } catch (error) {
    log('cannot count an untraced launch', error);
  }
}

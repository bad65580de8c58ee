// The checks that only look at this machine's files.
import { existsSync, readFileSync } from 'node:fs';
import manifest from '../../../package.json' with { type: 'json' };
import { formatCount } from '../../../shared/format.ts';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { codexLogFile, readCodexWarnings } from '../../store/codex-log.ts';
import { findCodexHome } from '../../tap/socket/address.ts';
import { MAX_SPOOL_BYTES, spoolSize } from '../../tap/spool.ts';
import { readUntracedLaunches } from '../../tap/untraced-launches.ts';
import { explainUntraced } from '../attach/untraced.ts';
import { type Finding, fix, note, ok } from './finding.ts';
import { isOlder } from './versions.ts';

const NEARLY_FULL = 0.9;
const RECENT_MS = 24 * 3_600_000;
const TROUBLES_SHOWN = 5;

export function checkNode(): Finding[] {
  const oldest = manifest.engines.node.replace('>=', '');
  const found = `${process.versions.node}, at ${process.execPath}`;
  return [isOlder(process.versions.node, oldest) ? fix(`${found}. Install Node ${oldest} or newer.`) : ok(found)];
}

export function checkSpool(folder: StateFolder): Finding[] {
  const { batches, bytes } = spoolSize(folder);
  if (batches === 0) return [ok('Empty.')];
  const state = `Batches of events that wait for a collector: ${formatCount(batches)}, in ${folder.spoolFolder}.`;
  if (bytes < MAX_SPOOL_BYTES * NEARLY_FULL) return [note(state)];
  return [
    fix(`${state} It is nearly full, and then new events are dropped. Start their collector, or delete the folder.`),
  ];
}

/** A trouble in the log may be long over, so none of them fails the check. */
export function checkTapLog({ tapLogFile }: StateFolder): Finding[] {
  const lines = existsSync(tapLogFile) ? readFileSync(tapLogFile, 'utf8').split('\n') : [];
  const latestByTrouble = new Map<string, string>();
  for (const line of lines.reverse()) {
    const [, time = '', trouble = ''] = /^(\S+) tap \d+: (.*)/.exec(line) ?? [];
    if (Date.now() - Date.parse(time) < RECENT_MS && !latestByTrouble.has(trouble)) latestByTrouble.set(trouble, time);
  }
  if (latestByTrouble.size === 0) return [ok('No trouble in the last day.')];
  const troubles = [...latestByTrouble].slice(0, TROUBLES_SHOWN).map(([trouble, time]) => note(`${time}: ${trouble}`));
  return [...troubles, note(`The whole log is ${tapLogFile}`)];
}

export function checkCodexLog(settings: Settings): Finding[] {
  const alone = (cause: string): Finding[] => [
    note(
      `${cause}, so for overload and dropped messages inference stands alone, unless RUST_LOG puts Codex's warnings on stderr.`,
    ),
  ];
  if (settings.has('TURNSCOPE_URL')) return alone("A collector at TURNSCOPE_URL may not see this machine's files");
  const codexHome = findCodexHome();
  const file = codexLogFile(codexHome);
  if (!existsSync(file)) return alone(`There is no ${file}`);
  try {
    readCodexWarnings(codexHome, { pids: [], sinceMs: Date.now(), afterRowId: 0 });
    return [ok(`${file} can confirm overload and dropped messages.`)];
  } catch (error) {
    return alone(`${file} cannot be read or has changed shape (${(error as Error).message})`);
  }
}

export const checkLaunches = (folder: StateFolder): Finding[] =>
  readUntracedLaunches(folder).map(({ subcommand, count }) => note(explainUntraced(subcommand, count)));

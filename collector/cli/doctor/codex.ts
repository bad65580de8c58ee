// The checks that run Codex: only to print its version and its schema, and never with the user's own home.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { findRealCodex, type RealCodex } from '../../tap/real-codex.ts';
import { checkSchema, type SchemaFindings } from '../../tap/schema-check.ts';
import { writeLauncher } from '../attach/launcher.ts';
import { type Finding, fix, note, ok } from './finding.ts';
import { isOlder } from './versions.ts';

/** The tap reads both. Those in between lack only what they never send. */
export const KNOWN_CODEX = { oldest: '0.141.0', newest: '0.177.4' };
const PATIENCE_MS = 60_000;

/** Gives what it printed, and throws its last words if it fails. */
function runBriefly([command = '', ...args]: string[], env: NodeJS.ProcessEnv): string {
  const { status, signal, stdout, stderr, error } = spawn.sync(command, args, {
    env,
    encoding: 'utf8',
    timeout: PATIENCE_MS,
  });
  if (status === 0) return stdout.trim();
  throw new Error(error?.message ?? (stderr.trim().split('\n').at(-1) || `it ended with ${signal ?? status}`));
}

function withThrowawayHome<Value>(use: (home: string) => Value): Value {
  const home = mkdtempSync(join(tmpdir(), 'turnscope-doctor-'));
  try {
    return use(home);
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

const runCodex = ({ command }: RealCodex, args: string[], home: string): string =>
  runBriefly([...command, ...args], { PATH: process.env.PATH, HOME: process.env.HOME, CODEX_HOME: home });

export function judgeSchema(
  version: string,
  { missing, unconsideredAsks, unconsideredItemTypes }: SchemaFindings,
): Finding[] {
  const unconsidered = [...unconsideredAsks, ...unconsideredItemTypes];
  const news = unconsidered.length
    ? [note(`New to turnscope, so shown by name only: ${unconsidered.join(', ')}.`)]
    : [];
  if (missing.length === 0) return [ok('Its schema has all that the tap reads.'), ...news];
  if (isOlder(version, KNOWN_CODEX.oldest)) {
    return [fix(`It is older than ${KNOWN_CODEX.oldest}, the oldest that turnscope reads. Update Codex.`)];
  }
  if (isOlder(version, KNOWN_CODEX.newest)) {
    return [note(`It predates some of what the tap reads, which will not show: ${missing.join(', ')}.`), ...news];
  }
  return [
    fix(`Its schema lacks what the tap reads, so figures may be missing: ${missing.join(', ')}. Update turnscope.`),
    ...news,
  ];
}

export function checkCodex(folder: StateFolder, settings: Settings): Finding[] {
  const codex = findRealCodex(settings);
  if (!codex) {
    const cause = settings.has('TURNSCOPE_CODEX') ? 'TURNSCOPE_CODEX names no program' : 'There is no codex on PATH';
    return [fix(`${cause}. Install Codex, or put TURNSCOPE_CODEX=/full/path/to/codex in ${folder.settingsFile}.`)];
  }
  try {
    return withThrowawayHome((home) => {
      const version = /\d+\.\d+\.\d+\S*/.exec(runCodex(codex, ['--version'], home))?.[0];
      if (!version) throw new Error('it printed no version');
      const schemaFolder = join(home, 'schema');
      runCodex(codex, ['app-server', 'generate-json-schema', '--experimental', '--out', schemaFolder], home);
      return [ok(`${version}, at ${codex.path}`), ...judgeSchema(version, checkSchema(schemaFolder))];
    });
  } catch (error) {
    return [
      fix(
        `${codex.path} gave no version and schema (${(error as Error).message}). Update Codex, or check TURNSCOPE_CODEX.`,
      ),
    ];
  }
}

/** Writes the launcher afresh, and tries it as a desktop editor would start it. */
export function checkLauncher(folder: StateFolder, settings: Settings): { launcher?: string; findings: Finding[] } {
  const codex = findRealCodex(settings);
  if (!codex) return { findings: [] };
  // A copy of what settings.env says would outrank later edits of that file.
  const isInFile = settings.get('TURNSCOPE_CODEX')?.source === 'settings.env';
  const fixed = { TURNSCOPE_HOME: folder.root, ...(!isInFile && { TURNSCOPE_CODEX: codex.path }) };
  const launcher = writeLauncher(join(folder.root, 'bin'), 'turnscope-codex', { fixed });
  try {
    withThrowawayHome((home) => runBriefly([launcher, '--version'], { CODEX_HOME: home }));
    return { launcher, findings: [ok(`${launcher} runs Codex with an empty environment.`)] };
  } catch (error) {
    const advice = `Put the full path of Codex's own program in ${folder.settingsFile}, as TURNSCOPE_CODEX.`;
    return {
      launcher,
      findings: [fix(`${launcher} fails with an empty environment (${(error as Error).message}). ${advice}`)],
    };
  }
}

import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { isatty } from 'node:tty';
import { readSettings, type Settings } from '../home/settings.ts';
import { findStateFolder, type StateFolder } from '../home/state-folder.ts';
import { exitAs, startChild } from '../tap/child.ts';
import { findRealCodex } from '../tap/real-codex.ts';
import { isCollectorRunning } from './api-client.ts';
import { collectorLogFile, startBackgroundCollector } from './attach/background-collector.ts';
import { finishTraces, readLaunches } from './attach/finish-traces.ts';
import { type LauncherEnvironment, writeLauncher } from './attach/launcher.ts';
import { printError } from './terminal/print.ts';

const TAP_SETTINGS = [
  'TURNSCOPE_URL',
  'TURNSCOPE_TOKEN',
  'TURNSCOPE_LABEL',
  'TURNSCOPE_CONTENT',
  'TRACEPARENT',
  'TRACESTATE',
];

export async function run(command: string[]): Promise<never> {
  const folder = findStateFolder();
  const settings = readSettings(folder);
  await ensureCollector(folder, settings);
  const runFolder = join(folder.root, `run-${randomUUID()}`);
  const launchLog = join(runFolder, 'launches.jsonl');
  const removeRunFolder = (): void => rmSync(runFolder, { recursive: true, force: true });
  writeLauncher(runFolder, 'codex', tapEnvironment(folder, settings, launchLog));
  process.on('exit', removeRunFolder);

  process.env.PATH = [runFolder, process.env.PATH].filter(Boolean).join(delimiter);
  const child = await startChild(command, 'inherit');
  // The terminal signals the command itself, and many take a second Ctrl-C for "quit at once".
  if ([0, 1, 2].some(isatty)) {
    for (const signal of ['SIGINT', 'SIGQUIT']) process.removeAllListeners(signal).on(signal, () => {});
  }
  const ending = await child.ended;

  const launches = readLaunches(launchLog);
  removeRunFolder();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.removeAllListeners(signal);
  await finishTraces(launches, folder, settings);
  return exitAs(ending);
}

/** All that a tap needs goes into the launcher, since many clients start Codex with little more than PATH. */
function tapEnvironment(folder: StateFolder, settings: Settings, launchLog: string): LauncherEnvironment {
  // The tap reads settings.env by itself. Carried here, its values would reach Codex's environment.
  const isInFile = (name: string): boolean => settings.get(name)?.source === 'settings.env';
  const values = [
    ...TAP_SETTINGS.map((name) => [name, settings.get(name)?.value ?? process.env[name]]),
    ['TURNSCOPE_CODEX', findRealCodex(settings)?.path ?? settings.get('TURNSCOPE_CODEX')?.value],
  ];
  return {
    defaults: Object.fromEntries(values.filter(([name = '']) => !isInFile(name))),
    fixed: { TURNSCOPE_HOME: folder.root, TURNSCOPE_RUN_LOG: launchLog },
  };
}

async function ensureCollector(folder: StateFolder, settings: Settings): Promise<void> {
  if (settings.has('TURNSCOPE_URL') || isCollectorRunning(folder)) return;
  try {
    const started = await startBackgroundCollector(folder, settings);
    if (!started) return;
    printError(
      `Started a collector on ${started.url}, which logs to ${collectorLogFile(folder)}. \`turnscope open\` shows it, and it runs until \`turnscope stop\`.`,
    );
  } catch (error) {
    printError(`Events will wait on disk, since no collector could be started. ${(error as Error).message}`);
  }
}

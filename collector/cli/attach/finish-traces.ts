// What `run` does once its command has ended.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Health } from '../../../shared/api.ts';
import { plural } from '../../../shared/format.ts';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import type { Launch } from '../../tap/codex-arguments.ts';
import { hasExited } from '../../tap/process-state.ts';
import { destinationFolder, drainDestination } from '../../tap/spool.ts';
import { connect } from '../api-client.ts';
import { printError } from '../terminal/print.ts';
import { waitUntil } from '../wait-until.ts';
import { staleExportWarning } from './stale-export.ts';
import { explainUntraced } from './untraced.ts';

type LoggedLaunch = Launch & { pid: number };

/** A client need not wait for its app-server to end. */
const TAP_PATIENCE_MS = 5000;
const DELIVERY_PATIENCE_MS = 30_000;

export function readLaunches(launchLog: string): LoggedLaunch[] {
  // The last piece is empty, or a line that is still being written.
  const lines = existsSync(launchLog) ? readFileSync(launchLog, 'utf8').split('\n').slice(0, -1) : [];
  return lines.map((line) => JSON.parse(line));
}

export async function finishTraces(launches: LoggedLaunch[], folder: StateFolder, settings: Settings): Promise<void> {
  const taps = launches.filter(({ isStdioServer }) => isStdioServer);
  const untraced = launches.flatMap((launch) => launch.untraced ?? []);
  for (const subcommand of new Set(untraced)) {
    const count = untraced.filter((each) => each === subcommand).length;
    printError(`${taps.length ? 'Not everything' : 'Nothing'} was traced. ${explainUntraced(subcommand, count)}`);
  }
  if (taps.length === 0) {
    if (untraced.length > 0) return;
    printError(
      'Nothing was traced: the command started no `codex app-server` through PATH. If it has a Codex path of its own, `turnscope doctor` shows what to set.',
    );
    return;
  }
  await waitUntil(() => taps.every(({ pid }) => hasExited(pid)), TAP_PATIENCE_MS);
  const trouble = await Promise.race([
    deliverEverything(folder, settings).catch(
      (error) => `The last events may not have been delivered. ${error.message}`,
    ),
    sleep(DELIVERY_PATIENCE_MS, 'The last events may not have been delivered: the collector did not answer in time.'),
  ]);
  if (trouble) printError(trouble);
}

/** Gets what the taps left to the collector, and on to the tracing backend. Gives what fell short of that. */
async function deliverEverything(folder: StateFolder, settings: Settings): Promise<string | undefined> {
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

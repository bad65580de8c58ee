import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { getRequestListener } from '@hono/node-server';
import manifest from '../../../package.json' with { type: 'json' };
import type { Health } from '../../../shared/api.ts';
import { HEARTBEAT_MS } from '../../../shared/delivery.ts';
import { createBoard } from '../../engine/board.ts';
import { createEngine, finishedIn } from '../../engine/engine.ts';
import { forget } from '../../engine/forget.ts';
import { openForgotten } from '../../engine/forgotten.ts';
import { createIntake } from '../../engine/intake.ts';
import { acceptNativeSpans } from '../../engine/native-spans.ts';
import { startAlerts } from '../../export/alerts.ts';
import { startTelemetry } from '../../export/telemetry.ts';
import { writePrivateFile } from '../../home/private-file.ts';
import { type Settings, valuesOf } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { createApp } from '../../http/app.ts';
import { closeDatabase, explainStoreError, openDatabase } from '../../store/database.ts';
import { localityOf } from '../../tap/locality.ts';
import { readNativeSpans } from '../../tap/native-spans.ts';
import { readUntracedLaunches } from '../../tap/untraced-launches.ts';
import { type PublishedAddress, signInLink } from '../sign-in-link.ts';
import { startChores } from './chores.ts';
import { claimFolder } from './claim-folder.ts';
import { loadIdentity } from './identity.ts';
import { listen } from './listen.ts';
import { readCollectorOptions } from './options.ts';

type CollectorSetup = { folder: StateFolder; settings: Settings; isDemo?: boolean };
type Reach = { url: string; signInUrl: string; tracesEndpoint: string | null };
type Collector = Reach & { stop: () => Promise<void>; stopped: Promise<void> };

/** Each part adds how to close it; they close in reverse. */
type Closers = (() => unknown)[];

const LAUNCHES_REREAD_MS = 2000;

const log = (line: string): void => console.error(`${new Date().toISOString()} ${line}`);

async function assemble(
  { folder, settings, isDemo = false }: CollectorSetup,
  closers: Closers,
  stop: () => void,
): Promise<Reach> {
  const options = readCollectorOptions(settings);
  closers.push(claimFolder(folder));
  // Before the store is opened, so that a port in use leaves it untouched.
  const { server, url } = await listen(options.host, options.port);
  const closeServer = (): void => server.close().closeAllConnections();
  closers.push(closeServer);
  const database = openDatabase(folder.storeFile);
  closers.push(() => closeDatabase(database));

  const identity = loadIdentity(folder);
  const { readToken = identity.readToken, sendToken = identity.sendToken, publicUrl } = options;
  const { version } = manifest;
  const { locality, bootId } = localityOf(folder);
  let engine: ReturnType<typeof createEngine>;
  try {
    engine = createEngine({
      database,
      delays: options.delays,
      enqueueExports: (spans) => telemetry.enqueue(spans),
      log,
    });
  } catch (error) {
    throw explainStoreError(error, folder.storeFile);
  }

  let untracedLaunches = readUntracedLaunches(folder);
  const rereading = setInterval(() => {
    untracedLaunches = readUntracedLaunches(folder);
  }, LAUNCHES_REREAD_MS);
  closers.push(() => clearInterval(rereading));
  const board = createBoard(
    engine,
    (): Health => ({
      version,
      isDemo,
      traceUrlTemplate: options.traceUrlTemplate ?? null,
      export: telemetry.health(),
      storeError: engine.storeError(),
      untracedLaunches,
    }),
  );

  const values = valuesOf(settings);
  const { instanceId } = identity;
  const telemetry = await startTelemetry({ settings: values, database, instanceId, version, board: board.read, log });
  closers.push(telemetry.stop, engine.commit);
  engine.onCommit((changes) => telemetry.record(finishedIn(changes)));
  if (options.alerts) {
    const quietUntilMs = engine.world.sessions.size > 0 ? Date.now() + HEARTBEAT_MS : 0;
    closers.push(
      startAlerts({ ...options.alerts, quietUntilMs, dashboardUrl: publicUrl ?? url, database, board: board.read, log })
        .stop,
    );
  }
  const forgotten = openForgotten(folder);
  const intake = createIntake(engine, forgotten, locality);
  const chores = startChores({ engine, intake, board, folder, bootId, forgotten, retention: options.retention, log });
  closers.push(chores.stop, closeServer);

  const ownHosts = [url, publicUrl].flatMap((address) => (address ? new URL(address).hostname : []));
  const takeNativeSpans = acceptNativeSpans(engine, log);
  const app = createApp({
    engine,
    board,
    access: {
      readToken,
      sendToken,
      allowedHosts: [...options.allowedHosts, ...ownHosts],
      publicOrigin: publicUrl && new URL(publicUrl).origin,
    },
    intake,
    storeFile: folder.storeFile,
    dashboardFolder: join(import.meta.dirname, 'dashboard'),
    takeNativeSpans: (request) => takeNativeSpans(readNativeSpans(request)),
    scrapeMetrics: telemetry.scrape,
    flush: () => chores.catchUp().then(telemetry.flush),
    forget: (request) => forget({ engine, folder, forgotten }, request),
    stop,
    log,
  });
  // A request that came before there was a listener would never be answered.
  server.closeAllConnections();
  server.on('request', getRequestListener(app.fetch));

  const address: PublishedAddress = { url, pid: process.pid, readToken, sendToken, publicUrl };
  writePrivateFile(folder.collectorFile, JSON.stringify(address));
  closers.push(() => rmSync(folder.collectorFile, { force: true }));
  return { url, signInUrl: signInLink(publicUrl ?? url, readToken), tracesEndpoint: telemetry.health().endpoint };
}

export async function startCollector(setup: CollectorSetup): Promise<Collector> {
  const closers: Closers = [];
  let requestStop = (): void => {};
  const stopped = new Promise<void>((resolve) => {
    requestStop = resolve;
  }).then(async () => {
    for (const close of closers.reverse()) await close();
  });
  const stop = (): Promise<void> => {
    requestStop();
    return stopped;
  };

  try {
    return { ...(await assemble(setup, closers, stop)), stop, stopped };
  } catch (error) {
    await stop();
    throw error;
  }
}

import { setMaxListeners } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UserError } from '../../shared/user-error.ts';
import { keepPlaying, type Stage } from '../demo/replay.ts';
import { SAMPLE_SESSIONS } from '../demo/sample-sessions.ts';
import { readSettings, type Settings } from '../home/settings.ts';
import { findStateFolder, stateFolderAt } from '../home/state-folder.ts';
import { shellWord } from './attach/quoting.ts';
import { openBrowser } from './open-browser.ts';
import { startCollector } from './serve/start-collector.ts';
import { print } from './terminal/print.ts';
import { bold, dim } from './terminal/text.ts';

type DemoFlags = { port: string; export?: boolean };

export async function demo(flags: DemoFlags): Promise<void> {
  const settings: Settings = flags.export ? exportSettings() : new Map();
  settings.set('TURNSCOPE_PORT', { value: flags.port.trim(), source: 'flag' });

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const stop = (): void => stopping.abort();
  // Every time, not once: npm passes on the Ctrl-C that the terminal has already sent.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, stop);

  const home = mkdtempSync(join(tmpdir(), 'turnscope-demo-'));
  process.on('exit', () => rmSync(home, { recursive: true, force: true, maxRetries: 3 }));
  const collector = await startCollector({ folder: stateFolderAt(home), settings, isDemo: true });
  collector.stopped.then(stop);

  const stage: Stage = {
    home,
    tapCommand: [process.execPath, process.argv[1] ?? '', 'wrap', '--'],
    signal: stopping.signal,
  };
  const playing = SAMPLE_SESSIONS.map((session) => keepPlaying(session, stage).finally(stop));
  const outcomes = Promise.allSettled(playing);
  announce(collector.signInUrl, home);
  if (process.stdout.isTTY) await openBrowser(collector.signInUrl, stateFolderAt(home));

  await outcomes;
  await collector.stop();
  await Promise.all(playing);
  // The OTLP exporter may hold a retry timer that cannot be cancelled.
  process.exit();
}

function exportSettings(): Settings {
  const wanted = /^(OTEL_|TURNSCOPE_(EXPORT|TRACE)_)/;
  const settings: Settings = new Map([...readSettings(findStateFolder())].filter(([name]) => wanted.test(name)));
  if (![...settings.keys()].some((name) => name.endsWith('_ENDPOINT'))) {
    throw new UserError('--export needs a backend. Set OTEL_EXPORTER_OTLP_ENDPOINT, such as http://127.0.0.1:4318.');
  }
  return settings;
}

function announce(signInUrl: string, home: string): void {
  // From a clone, `npm run demo` starts it and no `turnscope` is on PATH.
  const command = process.env.npm_lifecycle_event === 'demo' ? 'node dist/turnscope.js' : 'turnscope';
  print([
    [`Playing ${SAMPLE_SESSIONS.length} sample sessions. Open the dashboard:`],
    [],
    ['  ', bold(signInUrl)],
    [],
    ['Or ask from another terminal, with status, why, turns or signals:'],
    [],
    [`  TURNSCOPE_HOME=${shellWord(home)} ${command} status`],
    [],
    [dim('Ctrl-C stops the demo and removes its data.')],
  ]);
}

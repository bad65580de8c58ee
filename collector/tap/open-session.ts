import { hostname, userInfo } from 'node:os';
import type { SessionInfo } from '../../shared/events.ts';
import { createStateFolder } from '../home/state-folder.ts';
import type { EventQueue } from './event-queue.ts';
import { localityOf } from './locality.ts';
import { type Ending, SessionTap } from './session-tap.ts';
import { Shipper } from './shipper.ts';
import type { TapHome } from './tap-home.ts';
import { parseTraceContext, randomHex } from './trace-context.ts';
import { nameOf } from './wire-values.ts';

export type OpenSession = {
  tap: SessionTap;
  /** For what the transport itself knows, such as `eof` and `backpressure`. */
  queue: EventQueue;
  close: (ending: Ending) => Promise<void>;
};

function userName(): string {
  try {
    return userInfo().username;
  } catch {
    // Containers often run under an id that has no name.
    return process.env.USER ?? `${process.getuid?.()}`;
  }
}

/** Joins a tap to a shipper for one connection, on any transport. */
export function openSession(
  { folder, settings, log }: TapHome,
  mode: SessionInfo['mode'],
  serverPids?: () => number[],
): OpenSession {
  try {
    createStateFolder(folder);
  } catch (error) {
    log('cannot create the state folder', error);
  }
  const session: SessionInfo = {
    id: randomHex(16, Math.random),
    mode,
    startedAtMs: Date.now(),
    host: nameOf(hostname()) ?? 'unknown',
    user: nameOf(userName()) ?? 'unknown',
    label: nameOf(settings.get('TURNSCOPE_LABEL')?.value),
    pid: process.pid,
    ...localityOf(folder),
    isSample: settings.get('TURNSCOPE_SAMPLE')?.value === '1' || undefined,
  };
  const shipper = new Shipper(folder, settings, session, log);
  const tap = new SessionTap(shipper.queue, {
    random: Math.random,
    // Whoever writes `off` or `false` means `none` too.
    keepsContent: /^preview/i.test(settings.get('TURNSCOPE_CONTENT')?.value ?? 'previews'),
    parent: parseTraceContext(process.env.TRACEPARENT, process.env.TRACESTATE),
    serverPids,
    onFault: (error) => log('failed to read a message', error),
  });
  const close = (ending: Ending): Promise<void> => {
    tap.close(ending);
    return shipper.finish();
  };
  return { tap, queue: shipper.queue, close };
}

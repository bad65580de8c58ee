import { type CodexOptions, startCodex } from './codex-session.ts';
import type { Collector } from './collector.ts';
import { turnscopeCommand } from './paths.ts';
import { until } from './until.ts';

/** The real Codex behind the built `turnscope wrap`, reporting to the state folder `home`. */
export const traceCodex = ({ home }: { home: string }, options: CodexOptions = {}) =>
  startCodex({ ...options, via: turnscopeCommand('wrap', '--'), env: { TURNSCOPE_HOME: home, ...options.env } });

export const endedTurn = (collector: Collector, turnId: string) =>
  until(async () => (await collector.turns()).find((turn) => turn.id === turnId && turn.status !== 'running'));

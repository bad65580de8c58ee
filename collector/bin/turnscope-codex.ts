#!/usr/bin/env node
import { appendFile } from 'node:fs';
import { countUntraced } from '../cli/attach/count-untraced.ts';
import { exitCannotRun, passThrough } from '../tap/child.ts';
import { classifyLaunch } from '../tap/codex-arguments.ts';
import { findRealCodex } from '../tap/real-codex.ts';
import { runTapped } from '../tap/run-tapped.ts';
import { openTapHome } from '../tap/tap-home.ts';

const args = process.argv.slice(2);
const home = openTapHome();
const { folder, settings } = home;
const chosen = settings.get('TURNSCOPE_CODEX');
const codex =
  findRealCodex(settings) ??
  exitCannotRun(
    chosen
      ? `TURNSCOPE_CODEX (from ${chosen.source}) is "${chosen.value}", which is not a Codex that can be run. Set it to the full path of codex.`
      : `turnscope-codex found no codex on PATH. Install Codex, or put TURNSCOPE_CODEX=/full/path/to/codex in ${folder.settingsFile}.`,
  );
const command = [...codex.command, ...args];
const { isStdioServer, untraced } = classifyLaunch(args);

// `turnscope run` learns from this what its command launched, and which taps to wait for.
const runLog = settings.get('TURNSCOPE_RUN_LOG')?.value;
if (runLog) appendFile(runLog, `${JSON.stringify({ pid: process.pid, isStdioServer, untraced })}\n`, () => {});

if (untraced) countUntraced(untraced, home);
void (isStdioServer ? runTapped(command) : passThrough(command));

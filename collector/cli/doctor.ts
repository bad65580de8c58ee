import { plural } from '../../shared/format.ts';
import { readSettings } from '../home/settings.ts';
import { findStateFolder } from '../home/state-folder.ts';
import { clientSettings, codexExporterLines } from './doctor/client-settings.ts';
import { checkCodex, checkLauncher } from './doctor/codex.ts';
import { checkCollector, checkExport } from './doctor/collector.ts';
import { type Finding, fix } from './doctor/finding.ts';
import { checkCodexLog, checkLaunches, checkNode, checkSpool, checkTapLog } from './doctor/machine.ts';
import { checkSettings, settingRows } from './doctor/settings.ts';
import { currentScreen, print } from './terminal/print.ts';
import { table } from './terminal/table.ts';
import { blocks, bold, dim, type Line, paragraph, type Screen, type Style, section, styled } from './terminal/text.ts';

type Row = Finding & { subject: string };

const LEVEL_STYLES: Record<Finding['level'], Style> = { ok: 'green', note: 'cyan', fix: 'red' };
const LEVEL_COLUMNS = 8;
const SUBJECT_COLUMNS = 11;
const EXPORTER_HEADING =
  "Optional: for measured model time, put this in Codex's config.toml, in place of any trace_exporter. It holds the send token.";

export async function doctor(): Promise<void> {
  const folder = findStateFolder();
  const settings = readSettings(folder);
  const collector = await checkCollector(folder);
  let launcher: string | undefined;
  const rows = runChecks({
    Node: checkNode,
    Settings: () => checkSettings(folder, settings),
    Codex: () => checkCodex(folder, settings),
    Launcher: () => {
      const tried = checkLauncher(folder, settings);
      launcher = tried.launcher;
      return tried.findings;
    },
    Collector: () => collector.findings,
    Export: () => checkExport(settings, collector.health),
    Spool: () => checkSpool(folder),
    'Tap log': () => checkTapLog(folder),
    'Codex log': () => checkCodexLog(settings),
    Untraced: () => checkLaunches(folder),
  });

  const screen = currentScreen();
  // What is there to be copied is never cut short.
  const whole = { ...screen, columns: Infinity };
  const faults = rows.filter(({ level }) => level === 'fix').length;
  const exporterLines = collector.isReachable ? codexExporterLines(folder, settings) : [];
  print(
    blocks(
      section(
        bold('Settings'),
        table(
          settingRows(folder, settings),
          [{ cell: (row) => row.name }, { cell: (row) => dim(row.source) }, { cell: (row) => row.value }],
          whole,
          '  ',
        ),
      ),
      section(
        bold('To trace a client, give it this setting'),
        table(
          launcher ? clientSettings(launcher) : [],
          [{ cell: ([client]) => client }, { cell: ([, setting]) => setting }],
          whole,
          '  ',
        ),
      ),
      section(
        bold(EXPORTER_HEADING),
        exporterLines.map((line) => ['  ', line]),
      ),
      section(
        bold('Checks'),
        rows.flatMap((row) => drawRow(row, screen)),
      ),
      [[faults ? styled('red', `${plural(faults, 'thing')} to fix.`) : styled('green', 'Nothing to fix.')]],
    ),
  );
  process.exitCode = faults ? 1 : 0;
}

/** A check that breaks is a finding, and no reason to skip the rest. Two may break on one bad setting. */
function runChecks(checks: Record<string, () => Finding[]>): Row[] {
  const rows = Object.entries(checks).flatMap(([subject, check]) => {
    try {
      return check().map((finding) => ({ ...finding, subject }));
    } catch (error) {
      return { ...fix((error as Error).message), subject };
    }
  });
  return rows.filter(({ text }, index) => rows.findIndex((row) => row.text === text) === index);
}

function drawRow({ level, subject, text }: Row, screen: Screen): Line[] {
  const [[, ...first] = [], ...rest] = paragraph(text, screen, ' '.repeat(LEVEL_COLUMNS + SUBJECT_COLUMNS));
  const label = styled(LEVEL_STYLES[level], `  ${level}`.padEnd(LEVEL_COLUMNS));
  return [[label, subject.padEnd(SUBJECT_COLUMNS), ...first], ...rest];
}

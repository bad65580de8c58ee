import { withoutSecrets } from '../../export/export-settings.ts';
import { findCollector } from '../../home/collector-address.ts';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { shellWord } from '../attach/quoting.ts';

/** What to paste into each client. A JSON string is a string in Python, YAML and TOML too. */
export function clientSettings(launcher: string): [client: string, setting: string][] {
  const [quoted, word] = [JSON.stringify(launcher), shellWord(launcher)];
  return [
    ['VS Code', `"chatgpt.cliExecutable": ${quoted}`],
    ['Codex desktop', `CODEX_CLI_PATH=${word}`],
    ['Python SDK', `CodexConfig(codex_bin=${quoted})`],
    ['AI SDK', `createCodexAppServer({ defaultSettings: { codexPath: ${quoted} } })`],
    ['codex-acp', `CODEX_PATH=${word}`],
    ['Symphony', `codex: { command: ${JSON.stringify(`${word} app-server`)} }`],
    ['t3code', `"binaryPath": ${quoted}`],
    ['CodexMonitor', `"codexBin": ${quoted}`],
    ['promptfoo', `codex_path_override: ${quoted}`],
  ];
}

/** The lines of config.toml that send Codex's own spans to the collector. */
export function codexExporterLines(folder: StateFolder, settings: Settings): string[] {
  const address = findCollector(folder, settings, 'sendToken');
  if (!address) return [];
  // TURNSCOPE_TOKEN may be the token that reads everything.
  const token = settings.has('TURNSCOPE_URL') ? 'SEND_TOKEN' : address.token;
  return [
    '[otel.trace_exporter.otlp-http]',
    `endpoint = ${JSON.stringify(withoutSecrets(new URL(`${address.url}/v1/traces`)))}`,
    'protocol = "json"',
    `headers = { Authorization = "Bearer ${token}" }`,
  ];
}

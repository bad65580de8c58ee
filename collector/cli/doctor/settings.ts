import { isHttpUrl } from '../../../shared/http-url.ts';
import { readExportSettings, withoutSecrets } from '../../export/export-settings.ts';
import { type Settings, valuesOf } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { shellOnlyWarning } from '../attach/shell-settings.ts';
import { readCollectorOptions } from '../serve/options.ts';
import { type Finding, fix, note, ok } from './finding.ts';

type SettingRow = { name: string; value: string; source: string };

const NONE = '(none)';
const OURS_ALONE = ['TURNSCOPE_RUN_LOG', 'TURNSCOPE_SAMPLE'];
const SECRET = /TOKEN|HEADERS|NOTIFY_URL/;
/** The per-signal and rarer variables of the OTLP exporter, which are listed only when set. */
const OTHER_OTEL =
  /^OTEL_(EXPORTER_OTLP_\w*(ENDPOINT|PROTOCOL|COMPRESSION|TIMEOUT|CERTIFICATE|CLIENT_KEY|PREFERENCE)|(TRACES|METRICS)_EXPORTER)$/;

function defaultSettings(): Record<string, string> {
  const { host, port, retention } = readCollectorOptions(new Map());
  return {
    TURNSCOPE_CODEX: 'codex, on PATH',
    TURNSCOPE_CONTENT: 'previews',
    TURNSCOPE_LABEL: NONE,
    TURNSCOPE_URL: "(the state folder's collector)",
    TURNSCOPE_TOKEN: NONE,
    TURNSCOPE_HOST: host,
    TURNSCOPE_PORT: `${port}`,
    TURNSCOPE_ALLOWED_HOSTS: '(loopback)',
    TURNSCOPE_PUBLIC_URL: NONE,
    TURNSCOPE_READ_TOKEN: '(generated)',
    TURNSCOPE_SEND_TOKEN: '(generated)',
    TURNSCOPE_STALL_AFTER: '(each diagnosis has its own delay)',
    TURNSCOPE_RETAIN_FOR: `${retention.maxAgeMs / 86_400_000}d`,
    TURNSCOPE_RETAIN_SIZE: `${retention.maxBytes / 1e9}GB`,
    TURNSCOPE_NOTIFY_URL: NONE,
    TURNSCOPE_NOTIFY_AFTER: '(1m, or TURNSCOPE_STALL_AFTER if that is shorter)',
    TURNSCOPE_NOTIFY_CONTENT: 'false',
    TURNSCOPE_TRACE_URL: NONE,
    TURNSCOPE_EXPORT_CONTENT: 'false',
    OTEL_EXPORTER_OTLP_ENDPOINT: NONE,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_EXPORTER_OTLP_HEADERS: NONE,
    OTEL_METRIC_EXPORT_INTERVAL: '60000',
    OTEL_SERVICE_NAME: 'turnscope',
    OTEL_RESOURCE_ATTRIBUTES: NONE,
    OTEL_SDK_DISABLED: 'false',
  };
}

const isKnown = (name: string): boolean =>
  name === 'TURNSCOPE_HOME' || name in defaultSettings() || OTHER_OTEL.test(name);

/** People paste this into bug reports. A name that we do not know may be a secret's, mistyped. */
function shownValue(name: string, value: string): string {
  if (SECRET.test(name) || !isKnown(name)) return '(hidden)';
  if (!/(URL|ENDPOINT)$/.test(name)) return value;
  return isHttpUrl(value) ? withoutSecrets(new URL(value)).replace(/%7B(\w+)%7D/g, '{$1}') : '(not a URL)';
}

export function settingRows(folder: StateFolder, settings: Settings): SettingRow[] {
  const defaults = defaultSettings();
  const names = new Set([...Object.keys(defaults), ...settings.keys()]);
  for (const name of ['TURNSCOPE_HOME', ...OURS_ALONE]) names.delete(name);
  return [
    { name: 'TURNSCOPE_HOME', value: folder.root, source: process.env.TURNSCOPE_HOME ? 'environment' : 'default' },
    ...[...names].map((name) => {
      const setting = settings.get(name);
      return {
        name,
        value: setting ? shownValue(name, setting.value) : (defaults[name] ?? NONE),
        source: setting?.source ?? 'default',
      };
    }),
  ];
}

export function checkSettings(folder: StateFolder, settings: Settings): Finding[] {
  const values = valuesOf(settings);
  const faults = [() => readCollectorOptions(settings), () => readExportSettings(values)].flatMap((read) => {
    try {
      read();
      return [];
    } catch (error) {
      return fix((error as Error).message);
    }
  });
  const unknown = [...settings.keys()].filter(
    (name) => name.startsWith('TURNSCOPE_') && !isKnown(name) && !OURS_ALONE.includes(name),
  );
  const shellOnly = shellOnlyWarning(folder, settings, ['TURNSCOPE_HOME', 'TURNSCOPE_CODEX', ...OURS_ALONE]);
  return [
    ...(faults.length ? faults : [ok('All are valid.')]),
    ...unknown.map((name) => note(`${name} is not a setting of turnscope's. Check its spelling.`)),
    ...(shellOnly ? [note(shellOnly)] : []),
  ];
}

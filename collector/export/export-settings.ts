// Reads the standard OTEL_* variables. The SDK would fall back to a default on a bad value; we refuse it by name.
// https://opentelemetry.io/docs/specs/otel/protocol/exporter/
import { readFileSync } from 'node:fs';
import { validateHeaderName, validateHeaderValue } from 'node:http';
import { unescape as percentDecoded } from 'node:querystring';
import { parseDurationMs } from '../../shared/duration.ts';
import { UserError } from '../../shared/user-error.ts';
import { parseYesOrNo } from '../../shared/yes-or-no.ts';

export type Destination = {
  url: URL;
  protocol: 'http/json' | 'http/protobuf';
  headers: Record<string, string>;
  compression: 'none' | 'gzip';
  timeoutMs: number;
  tls: { ca?: Buffer; cert?: Buffer; key?: Buffer };
};

export type MetricsPush = Destination & { intervalMs: number; temporality: 'cumulative' | 'delta' | 'lowmemory' };

type ExportSettings = {
  traces: Destination | null;
  metrics: MetricsPush | null;
  resourceAttributes: Record<string, string>;
  includeContent: boolean;
};

type Settings = Record<string, string>;
type Variable = { name: string; value: string | undefined };

/** Timers overflow past this. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export function readExportSettings(settings: Settings): ExportSettings {
  const variable = (name: string): Variable => ({ name, value: settings[name] });
  const isDisabled = readSwitch(variable('OTEL_SDK_DISABLED'));
  const metrics = isDisabled ? null : readDestination(settings, 'METRICS');
  const serviceName = settings.OTEL_SERVICE_NAME;
  return {
    traces: isDisabled ? null : readDestination(settings, 'TRACES'),
    metrics: metrics && {
      ...metrics,
      intervalMs: readMs(variable('OTEL_METRIC_EXPORT_INTERVAL')) ?? 60_000,
      temporality: readChoice(variable('OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE'), [
        'cumulative',
        'delta',
        'lowmemory',
      ]),
    },
    resourceAttributes: {
      ...Object.fromEntries(readPairs(variable('OTEL_RESOURCE_ATTRIBUTES'))),
      ...(serviceName && { 'service.name': serviceName }),
    },
    includeContent: readSwitch(variable('TURNSCOPE_EXPORT_CONTENT')),
  };
}

/** Credentials and the query may hold secrets. */
export const withoutSecrets = (url: URL): string => url.origin + url.pathname;

function readHttpUrl(name: string, value: string): URL {
  const url = URL.canParse(value) ? new URL(value) : null;
  if (url?.protocol === 'http:' || url?.protocol === 'https:') return url;
  const shown = value.replace(/[^/]*@/, '').replace(/\?.*/, '');
  throw new UserError(`${name} is "${shown}". Give a URL that starts with http:// or https://.`);
}

function readDestination(settings: Settings, signal: 'TRACES' | 'METRICS'): Destination | null {
  const variable = (name: string): Variable => ({ name, value: settings[name] });
  const general = (option: string): Variable => variable(`OTEL_EXPORTER_OTLP_${option}`);
  const specific = (option: string): Variable => general(`${signal}_${option}`);
  const either = (option: string): Variable => (specific(option).value ? specific(option) : general(option));

  const exporters = signal === 'METRICS' ? ['otlp', 'none', 'prometheus'] : ['otlp', 'none'];
  const exporter = variable(`OTEL_${signal}_EXPORTER`);
  const chosen = (exporter.value ?? '')
    .split(',')
    .map((value) => readChoice({ ...exporter, value: value.trim() }, exporters));
  if (!chosen.includes('otlp') || chosen.includes('none')) return null;

  const options = {
    protocol: readChoice(either('PROTOCOL'), ['http/json', 'http/protobuf']),
    headers: { ...readHeaders(general('HEADERS')), ...readHeaders(specific('HEADERS')) },
    compression: readChoice(either('COMPRESSION'), ['none', 'gzip']),
    timeoutMs: readMs(either('TIMEOUT')) ?? 10_000,
    tls: {
      ca: readFile(either('CERTIFICATE')),
      cert: readFile(either('CLIENT_CERTIFICATE')),
      key: readFile(either('CLIENT_KEY')),
    },
  };
  const endpoint = either('ENDPOINT');
  if (!endpoint.value) return null;
  const url = readHttpUrl(endpoint.name, endpoint.value);
  if (!specific('ENDPOINT').value) url.pathname = `${url.pathname.replace(/\/$/, '')}/v1/${signal.toLowerCase()}`;
  return { url, ...options };
}

/** The first choice is the default. */
function readChoice<const Choice extends string>({ name, value }: Variable, choices: Choice[]): Choice {
  const choice = choices.find((candidate) => !value || candidate === value.toLowerCase());
  if (choice) return choice;
  throw new UserError(`${name} is "${value}", which turnscope does not support. Use ${choices.join(' or ')}.`);
}

function readSwitch({ name, value = 'false' }: Variable): boolean {
  const isOn = parseYesOrNo(value);
  if (isOn === null) throw new UserError(`${name} is "${value}". Use true or false.`);
  return isOn;
}

function readMs({ name, value }: Variable): number | undefined {
  if (!value) return undefined;
  const durationMs = /^\d+$/.test(value) ? Number(value) : parseDurationMs(value);
  if (durationMs && durationMs <= LONGEST_DELAY_MS) return durationMs;
  throw new UserError(`${name} is "${value}". Give milliseconds, such as 10000, or a duration from 1ms to 24d.`);
}

function readFile({ name, value }: Variable): Buffer | undefined {
  try {
    return value ? readFileSync(value) : undefined;
  } catch (error) {
    throw new UserError(`${name} is "${value}", which cannot be read (${(error as NodeJS.ErrnoException).code}).`);
  }
}

/** An error points at the entry by its place, since a header's value is usually a secret. */
function readPairs({ name, value = '' }: Variable): [key: string, value: string][] {
  const entries = value.split(',').filter((entry) => entry.trim());
  return entries.map((entry, index) => {
    const [key = '', ...rest] = entry.split('=');
    if (key.trim() && rest.length > 0) return [percentDecoded(key.trim()), percentDecoded(rest.join('=').trim())];
    throw new UserError(`Entry ${index + 1} of ${name} is not name=value. Separate the entries with commas.`);
  });
}

function readHeaders(variable: Variable): Record<string, string> {
  const headers = readPairs(variable).map(([name, value], index) => {
    try {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    } catch {
      throw new UserError(`Entry ${index + 1} of ${variable.name} is not a valid HTTP header. Write it as name=value.`);
    }
    return [name.toLowerCase(), value];
  });
  return Object.fromEntries(headers);
}

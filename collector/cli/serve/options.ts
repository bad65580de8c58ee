// The collector's settings, checked once at start so that a mistake is named before anything runs.

import { parseDurationMs } from '../../../shared/duration.ts';
import { isHttpUrl } from '../../../shared/http-url.ts';
import { UserError } from '../../../shared/user-error.ts';
import { parseYesOrNo } from '../../../shared/yes-or-no.ts';
import type { Settings } from '../../home/settings.ts';
import { DEFAULT_DELAYS, type Delays, everyDelay } from '../../lifecycle/delays.ts';
import type { Retention } from '../../store/retention.ts';

type CollectorOptions = {
  host: string;
  port: number;
  delays: Delays;
  retention: Retention;
  readToken?: string;
  sendToken?: string;
  allowedHosts: string[];
  publicUrl?: string;
  traceUrlTemplate?: string;
  alerts?: { url: string; afterMs: number; includeContent: boolean };
};

export const FLAG_SETTINGS = {
  port: 'TURNSCOPE_PORT',
  host: 'TURNSCOPE_HOST',
  stallAfter: 'TURNSCOPE_STALL_AFTER',
  notifyUrl: 'TURNSCOPE_NOTIFY_URL',
  notifyAfter: 'TURNSCOPE_NOTIFY_AFTER',
} as const;

const DEFAULT_PORT = 7420;
const DEFAULT_NOTIFY_AFTER_MS = 60_000;
const DEFAULT_RETENTION: Retention = { maxAgeMs: 30 * 86_400_000, maxBytes: 2e9 };
const LEAST_STORE_BYTES = 1e6;

/** Gives null for a text that it cannot read. A secret's text is left out of the error. */
type Reader<Value> = { read: (text: string) => Value | null; expected: string; isSecret?: boolean };

const port: Reader<number> = {
  read: (text) => (/^\d+$/.test(text) && Number(text) <= 65_535 ? Number(text) : null),
  expected: 'a port from 0 to 65535',
};
const duration: Reader<number> = { read: parseDurationMs, expected: 'a duration with a unit, such as 90s or 5m' };
const positiveDuration: Reader<number> = {
  read: (text) => parseDurationMs(text) || null,
  expected: 'a duration above zero with a unit, such as 90s, 5m or 30d',
};
const size: Reader<number> = {
  read(text) {
    const [, amount, prefix = '', binary] = /^(\d+(?:\.\d+)?) *([kmgt])(i)?b?$/.exec(text.toLowerCase()) ?? [];
    const bytes = Number(amount) * (binary ? 1024 : 1000) ** ('kmgt'.indexOf(prefix) + 1);
    return bytes >= LEAST_STORE_BYTES ? bytes : null;
  },
  expected: 'a size of 1MB or more, such as 500MB or 2GB',
};
const yesOrNo: Reader<boolean> = { read: parseYesOrNo, expected: 'true or false' };
const httpUrl: Reader<string> = {
  read: (text) => (isHttpUrl(text) ? text : null),
  expected: 'an http:// or https:// URL',
  isSecret: true,
};
const traceUrl: Reader<string> = {
  read: (text) => (isHttpUrl(text) && /\{traceId\}/i.test(text) ? text.replace(/\{traceId\}/gi, '{traceId}') : null),
  expected: 'a URL with {traceId} in it, such as http://127.0.0.1:16686/trace/{traceId}',
};
const token: Reader<string> = {
  read: (text) => (/^[\w.~+/=-]{16,}$/.test(text) ? text : null),
  expected: '16 or more letters and digits, such as the output of `openssl rand -hex 24`',
  isSecret: true,
};
const hostNames: Reader<string[]> = {
  read(text) {
    const urls = text
      .split(/[\s,]+/)
      .filter(Boolean)
      .map((host) => (host.includes('://') ? host : `http://${host}`));
    return urls.every((url) => URL.canParse(url) && !url.includes('*'))
      ? urls.map((url) => new URL(url).hostname)
      : null;
  },
  expected: 'host names with commas between them, and no wildcards',
};

function nameOf(name: string, settings: Settings): string {
  const flag = Object.entries(FLAG_SETTINGS).find(([, setting]) => setting === name)?.[0];
  const source = settings.get(name)?.source;
  if (flag && source === 'flag') return `--${flag.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
  return `${name} (from ${source === 'environment' ? 'the environment' : source})`;
}

export function readCollectorOptions(settings: Settings): CollectorOptions {
  function setting<Value>(name: string, { read, expected, isSecret }: Reader<Value>): Value | undefined {
    const text = settings.get(name)?.value;
    if (text === undefined) return undefined;
    const value = read(text);
    if (value !== null) return value;
    throw new UserError(
      `${nameOf(name, settings)} must be ${expected}${isSecret ? '' : `, not ${JSON.stringify(text)}`}.`,
    );
  }

  const stallAfterMs = setting('TURNSCOPE_STALL_AFTER', positiveDuration);
  const notifyUrl = setting('TURNSCOPE_NOTIFY_URL', httpUrl);
  const afterMs =
    setting('TURNSCOPE_NOTIFY_AFTER', duration) ?? Math.min(DEFAULT_NOTIFY_AFTER_MS, stallAfterMs ?? Infinity);
  const includeContent = setting('TURNSCOPE_NOTIFY_CONTENT', yesOrNo) ?? false;
  const options: CollectorOptions = {
    host: settings.get('TURNSCOPE_HOST')?.value.replace(/^\[(.*)\]$/, '$1') ?? '127.0.0.1',
    port: setting('TURNSCOPE_PORT', port) ?? DEFAULT_PORT,
    delays: stallAfterMs === undefined ? DEFAULT_DELAYS : everyDelay(stallAfterMs),
    retention: {
      maxAgeMs: setting('TURNSCOPE_RETAIN_FOR', positiveDuration) ?? DEFAULT_RETENTION.maxAgeMs,
      maxBytes: setting('TURNSCOPE_RETAIN_SIZE', size) ?? DEFAULT_RETENTION.maxBytes,
    },
    readToken: setting('TURNSCOPE_READ_TOKEN', token),
    sendToken: setting('TURNSCOPE_SEND_TOKEN', token),
    allowedHosts: setting('TURNSCOPE_ALLOWED_HOSTS', hostNames) ?? [],
    publicUrl: setting('TURNSCOPE_PUBLIC_URL', httpUrl)?.replace(/\/+$/, ''),
    traceUrlTemplate: setting('TURNSCOPE_TRACE_URL', traceUrl),
    alerts: notifyUrl === undefined ? undefined : { url: notifyUrl, afterMs, includeContent },
  };
  if (options.readToken !== undefined && options.readToken === options.sendToken) {
    throw new UserError(
      'TURNSCOPE_READ_TOKEN and TURNSCOPE_SEND_TOKEN must differ, or every tap could read everything.',
    );
  }
  return options;
}

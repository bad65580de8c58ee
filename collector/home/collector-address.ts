import { readFileSync } from 'node:fs';
import type { Settings } from './settings.ts';
import type { StateFolder } from './state-folder.ts';

/** What a running collector writes to `collector.json`. */
export type CollectorFile = { url: string; pid: number; readToken: string; sendToken: string };

export type CollectorAddress = { url: string; token: string };

export function readCollectorFile(folder: StateFolder): CollectorFile | null {
  try {
    return JSON.parse(readFileSync(folder.collectorFile, 'utf8'));
  } catch {
    return null;
  }
}

/** The local tokens never go to a `TURNSCOPE_URL`, which may be someone else's collector. */
export function findCollector(
  folder: StateFolder,
  settings: Settings,
  token: 'readToken' | 'sendToken',
): CollectorAddress | null {
  const url = settings.get('TURNSCOPE_URL')?.value;
  if (url) return { url: url.replace(/\/+$/, ''), token: settings.get('TURNSCOPE_TOKEN')?.value ?? '' };
  const file = readCollectorFile(folder);
  return file && { url: file.url, token: file[token] };
}

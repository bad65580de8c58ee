import manifest from '../../../package.json' with { type: 'json' };
import type { Health } from '../../../shared/api.ts';
import { plural } from '../../../shared/format.ts';
import type { Settings } from '../../home/settings.ts';
import type { StateFolder } from '../../home/state-folder.ts';
import { type Api, ApiError, connect } from '../api-client.ts';
import { staleExportWarning } from '../attach/stale-export.ts';
import { ago } from '../views/words.ts';
import { type Finding, fix, note, ok } from './finding.ts';

/** `health` is absent when no collector answers, or when our token can only send. */
type CollectorReport = { findings: Finding[]; isReachable: boolean; health?: Health };

/** The collector remembers a backend's refusal until it restarts, long after the cause may be gone. */
const RECENT_REFUSAL_MS = 3_600_000;

const isRefusal = (error: unknown): boolean => error instanceof ApiError && error.status === 401;

/** A machine that only runs taps has the send token, and one that only looks has the read token. */
async function askHealth(api: Api, folder: StateFolder): Promise<Health | undefined> {
  try {
    return await api.get<Health>('/api/health');
  } catch (error) {
    if (api.isLocal || !isRefusal(error)) throw error;
    await connect(folder, 'sendToken').post('/v1/flush');
    return undefined;
  }
}

export async function checkCollector(folder: StateFolder): Promise<CollectorReport> {
  try {
    const api = connect(folder);
    const health = await askHealth(api, folder);
    const { origin } = new URL(api.url);
    if (!health)
      return { findings: [ok(`${origin} takes events with TURNSCOPE_TOKEN, which cannot read.`)], isReachable: true };
    const findings = [ok(`${health.version}, at ${origin}`)];
    if (!api.isLocal) findings.push(note('TURNSCOPE_TOKEN is the read token. Taps need the sendToken in its place.'));
    if (health.version !== manifest.version)
      findings.push(note(`This is turnscope ${manifest.version}. Restart the collector to match.`));
    if (health.storeError) findings.push(fix(`Its store cannot be written: ${health.storeError}`));
    return { findings, isReachable: true, health };
  } catch (error) {
    return { findings: [fix((error as Error).message)], isReachable: false };
  }
}

export function checkExport(settings: Settings, health: Health | undefined): Finding[] {
  if (!health) return [];
  const stale = !settings.has('TURNSCOPE_URL') && staleExportWarning(settings, health);
  if (stale) return [fix(stale)];
  const { endpoint, backlogSpans, lostSpans, lastError } = health.export;
  if (!endpoint) return [ok('Off. To send traces to Jaeger or Tempo, set OTEL_EXPORTER_OTLP_ENDPOINT.')];
  const judge = backlogSpans > 0 || Date.now() - (lastError?.atMs ?? 0) < RECENT_REFUSAL_MS ? fix : note;
  const state = `${endpoint}, with ${plural(backlogSpans, 'span')} waiting.`;
  return [
    lastError ? judge(`${state} It failed ${ago(lastError.atMs, Date.now())}: ${lastError.message}`) : ok(state),
    ...(lostSpans ? [note(`${plural(lostSpans, 'span')} never reached the backend.`)] : []),
  ];
}

// The filters of `turns`, from what was typed to what the API takes.
import { type Board, FACETS, type Facet, type Facets, type TurnQuery } from '../../shared/api.ts';
import { TURN_DIAGNOSIS_CODES, TURN_STATUSES } from '../../shared/model.ts';
import type { Api } from './api-client.ts';
import { latestTurnOfThread } from './find-thread.ts';
import { choiceReader, readDurationMs, readMomentMs } from './flag-values.ts';
import { pickById, readId } from './typed-id.ts';

type Filter = Facet | 'search' | 'status' | 'diagnosis' | 'thread' | 'session' | 'since' | 'before';
export type Filters = Partial<Record<Filter | 'minDuration' | 'maxDuration', string>>;

const VALUES_SHOWN = 10;

export function queryOf({
  status,
  diagnosis,
  thread,
  session,
  since,
  before,
  minDuration,
  maxDuration,
  ...asTyped
}: Filters): TurnQuery {
  return {
    ...asTyped,
    status: choiceReader(TURN_STATUSES)('--status', status),
    diagnosis: choiceReader(TURN_DIAGNOSIS_CODES)('--diagnosis', diagnosis),
    threadId: thread && readId(thread),
    sessionId: session && readId(session),
    fromMs: readMomentMs('--since', since),
    toMs: readMomentMs('--before', before),
    minDurationMs: readDurationMs('--min-duration', minDuration),
    maxDurationMs: readDurationMs('--max-duration', maxDuration),
  };
}

/** The API compares exactly, and people shorten ids and change case. `hint` tells of a value that no turn has. */
export async function asStored(api: Api, typed: TurnQuery): Promise<{ query: TurnQuery; hint: string }> {
  const query = { ...typed };
  const { threadId, sessionId } = typed;
  if (threadId) query.threadId = (await latestTurnOfThread(api, threadId))?.threadId ?? threadId;
  if (sessionId) {
    const { sessions } = await api.get<Board>('/api/now');
    query.sessionId = pickById(sessions, sessionId, ({ id }) => id)?.id ?? sessionId;
  }
  const given = FACETS.filter((facet) => typed[facet] !== undefined);
  const facets = given.length ? await api.get<Facets>('/api/facets') : undefined;
  let hint = '';
  for (const facet of given) {
    const [text = '', values = []] = [typed[facet], facets?.[facet]];
    const stored = values.includes(text) ? text : values.find((value) => value.toLowerCase() === text.toLowerCase());
    if (stored) query[facet] = stored;
    else if (values.length) hint = `--${facet} can be, for example: ${values.slice(0, VALUES_SHOWN).join(', ')}.`;
  }
  return { query, hint };
}

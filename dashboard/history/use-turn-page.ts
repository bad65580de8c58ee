import type { TurnPage } from '../../shared/api.ts';
import { type Query, withQuery } from '../api/paths.ts';
import { getJson } from '../api/request.ts';
import { type Live, useLive } from '../live/use-live.ts';

/** `query` is asked anew for each load, since "the last hour" moves. `key` says when it means something else. */
export function useTurnPage(key: string, query: () => Query): Live<TurnPage> {
  return useLive<TurnPage>(key, {
    load: (_, signal) => getJson(withQuery('/api/turns', query()), signal),
    isChangedBy: ({ turns }) => turns.length > 0,
  });
}

import type { TurnDetail } from '../../shared/api.ts';
import { pathOf, withQuery } from '../api/paths.ts';
import { getJson } from '../api/request.ts';
import { type Live, useLive } from '../live/use-live.ts';
import { mergeDetail } from './merge-detail.ts';

/** Each answer lays every span out again, so a huge turn rests longer to keep scrolling smooth. */
const SPANS_PER_PAUSE_MS = 50;

export function useTurnDetail(id: string): Live<TurnDetail> {
  return useLive<TurnDetail>(id, {
    async load(held, signal) {
      // `id` may be a prefix, which a later turn could make ambiguous.
      const path = `/api${pathOf('turn', held?.tracks[0]?.turn.id ?? id)}`;
      return mergeDetail(held, await getJson(withQuery(path, { after: held?.cursor }), signal));
    },
    isChangedBy({ turns }, { tracks }) {
      const ids = new Set<string | null>(tracks.map(({ turn }) => turn.id));
      return turns.some((turn) => ids.has(turn.id) || ids.has(turn.parentTurnId));
    },
    pauseMs: ({ tracks }) => tracks.reduce((count, { spans }) => count + spans.length, 0) / SPANS_PER_PAUSE_MS,
  });
}

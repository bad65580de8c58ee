import { useLayoutEffect, useState } from 'preact/hooks';
import type { BoardUpdate } from '../../shared/api.ts';
import { getJson, type RequestError } from '../api/request.ts';
import { onChange } from './store.ts';

export type Live<Data> = {
  data?: Data;
  error?: RequestError;
  /** `data` still belongs to the key before this one. */
  isOutdated?: boolean;
};

type Source<Data> = {
  /** By default, a GET of the key. */
  load?: (previous: Data | undefined, signal: AbortSignal) => Promise<Data>;
  isChangedBy: (update: BoardUpdate, data: Data) => boolean;
  /** The rest after each load. */
  pauseMs?: (data: Data) => number;
};

/**
 * Loads data, then loads it again after each snapshot and each update that changes it, one request at a time.
 * `source` is read when `key` changes.
 */
export function useLive<Data>(key: string, source: Source<Data>): Live<Data> {
  const [state, setState] = useState<Live<Data> & { key?: string }>({});

  useLayoutEffect(() => {
    const { load = (_, signal) => getJson<Data>(key, signal), isChangedBy, pauseMs = () => 1000 } = source;
    const stop = new AbortController();
    let data: Data | undefined;
    let hasFailed = false;
    let isBusy = false;
    // Judged once the request in flight is back, since its answer decides what concerns us.
    let unjudged: (BoardUpdate | null)[] = [null];

    function isDue(): boolean {
      const updates = unjudged;
      unjudged = [];
      return updates.some((update) => !update || hasFailed || data === undefined || isChangedBy(update, data));
    }

    async function catchUp(): Promise<void> {
      isBusy = true;
      while (!stop.signal.aborted && isDue()) {
        const error = await load(data, stop.signal).then(
          (loaded) => {
            data = loaded;
            return undefined;
          },
          (failure: RequestError) => failure,
        );
        if (stop.signal.aborted) return;
        hasFailed = error !== undefined;
        setState({ key, data, error });
        const restMs = data === undefined || hasFailed ? 1000 : pauseMs(data);
        await new Promise((resolve) => setTimeout(resolve, restMs));
      }
      isBusy = false;
    }

    catchUp();
    const unsubscribe = onChange((update) => {
      // A hidden tab gets a snapshot when it is shown.
      if (document.hidden) return;
      unjudged.push(update);
      if (!isBusy) catchUp();
    });
    return () => {
      stop.abort();
      unsubscribe();
    };
  }, [key]);

  return state.key === key ? state : { data: state.data, isOutdated: true };
}

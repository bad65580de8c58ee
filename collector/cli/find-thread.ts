import type { TurnPage } from '../../shared/api.ts';
import type { Turn } from '../../shared/model.ts';
import type { Api } from './api-client.ts';
import { pickById } from './typed-id.ts';

/** The latest turn of the thread whose id starts with `typed`. */
export async function latestTurnOfThread(api: Api, typed: string): Promise<Turn | undefined> {
  const [exact] = (await api.get<TurnPage>('/api/turns', { threadId: typed, limit: 1 })).turns;
  if (exact) return exact;
  const { turns } = await api.get<TurnPage>('/api/turns', { search: typed });
  return pickById(turns, typed, ({ threadId }) => threadId);
}

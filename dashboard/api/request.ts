import type { MuteRequest, SeenRequest } from '../../shared/api.ts';
import { isRefused, token } from './token.ts';

export class RequestError extends Error {
  /** Null when the collector did not answer. */
  readonly status: number | null;

  constructor(message: string, status: number | null) {
    super(message);
    this.status = status;
  }
}

export async function request(path: string, init: RequestInit = {}): Promise<Response> {
  const sentToken = token.peek();
  const response = await fetch(path, {
    ...init,
    // Otherwise the browser's cache holds a request back until an earlier one for the same URL has ended.
    cache: 'no-store',
    headers: { authorization: `Bearer ${sentToken}`, ...init.headers },
  }).catch(() => {
    throw new RequestError('The collector does not answer.', null);
  });
  if (response.ok) return response;
  if ([401, 403].includes(response.status) && sentToken === token.peek()) isRefused.value = true;
  const body = await response.json().catch(() => null);
  throw new RequestError(body?.error ?? `The collector answered ${response.status}.`, response.status);
}

export const getJson = async <Body>(path: string, signal: AbortSignal): Promise<Body> =>
  (await request(path, { signal })).json();

const post = (path: string, body: object): Promise<Response> =>
  request(path, { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) });

export const mute = (body: MuteRequest): Promise<Response> => post('/api/mute', body);
export const markSeen = (body: SeenRequest): Promise<Response> => post('/api/seen', body);

import { request } from 'node:http';
import { text } from 'node:stream/consumers';

/** Unlike `fetch`, it sends any Host header and path just as given. An event stream's body is not waited for. */
export function rawRequest(url: string, path: string, { method = 'POST', headers = {}, body = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { path, method, headers, agent: false }, async (response) => {
      const isStream = response.headers['content-type'] === 'text/event-stream';
      resolve({ status: response.statusCode, headers: response.headers, text: isStream ? '' : await text(response) });
      outgoing.destroy();
    });
    // Otherwise a refusal closes the connection under a body that is still being sent.
    outgoing.setHeader('connection', 'keep-alive');
    outgoing.on('error', reject).end(body);
  });
}

export const bearer = (token: string) => ({ authorization: `Bearer ${token}` });

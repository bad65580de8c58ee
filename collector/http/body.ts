// Reads request bodies within a bounded amount of memory, however large, compressed or many they are.
import type { IncomingMessage } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { HTTPException } from 'hono/http-exception';
import { LIMITS } from '../../shared/limits.ts';
import { UserError } from '../../shared/user-error.ts';
import { exceededJsonLimit } from './json-bounds.ts';

/** An everyday batch gets through even while stalled uploads hold all the room. */
const ALWAYS_TAKEN_BYTES = 256 * 1024;
const BODY_LIMIT = `${LIMITS.bodyBytes / 1024 / 1024} MiB`;

/** Over the whole process, since it is the process's memory that they share. */
let arrivingBytes = 0;

const overLimit = (limit: string): HTTPException =>
  new HTTPException(413, { message: `The body is over the limit of ${limit}.` });

/** From Node's own stream: going through a web stream costs more than a small batch's whole handling. */
async function readBytes(incoming: IncomingMessage): Promise<Buffer> {
  if (Number(incoming.headers['content-length']) > LIMITS.bodyBytes) throw overLimit(BODY_LIMIT);
  const chunks: Buffer[] = [];
  let bytes = 0;
  let take = (_chunk: Buffer): void => {};
  try {
    return await new Promise((resolve, reject) => {
      take = (chunk) => {
        chunks.push(chunk);
        bytes += chunk.length;
        arrivingBytes += chunk.length;
        if (bytes > LIMITS.bodyBytes) reject(overLimit(BODY_LIMIT));
        else if (bytes > ALWAYS_TAKEN_BYTES && arrivingBytes > LIMITS.arrivingBytes)
          reject(new HTTPException(503, { message: 'Too many large bodies are arriving at once. Try again.' }));
      };
      incoming.on('data', take);
      incoming.on('end', () => resolve(Buffer.concat(chunks)));
      incoming.on('error', () => reject(new UserError('The body was cut short.')));
    });
  } finally {
    incoming.off('data', take);
    chunks.length = 0;
    arrivingBytes -= bytes;
  }
}

/** Not in the thread pool, where any number of bodies would swell at the same time. */
function decompress(bytes: Buffer): Buffer {
  try {
    return gunzipSync(bytes, { maxOutputLength: LIMITS.bodyBytes });
  } catch (error) {
    throw error instanceof RangeError ? overLimit(BODY_LIMIT) : new UserError('The body is not valid gzip.');
  }
}

/** Gives a text that is safe to hand to `JSON.parse`. */
export async function readJsonText(incoming: IncomingMessage): Promise<string> {
  const encoding = incoming.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip') {
    throw new HTTPException(415, { message: 'Only gzip is accepted as Content-Encoding.' });
  }
  const sent = await readBytes(incoming);
  const json = encoding === 'gzip' ? decompress(sent) : sent;
  const limit = exceededJsonLimit(json);
  if (limit) throw overLimit(limit);
  return json.toString();
}

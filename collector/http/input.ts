import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { LIMITS } from '../../shared/limits.ts';
import { UserError } from '../../shared/user-error.ts';

export type Env = { Bindings: HttpBindings };

const tooLarge = (): HTTPException =>
  new HTTPException(413, { message: `The body is over the limit of ${LIMITS.bodyBytes / 1024 / 1024} MiB.` });

/** From Node's own stream: going through a web stream costs more than a small batch's whole handling. */
function readBytes({ incoming }: HttpBindings): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(incoming.headers['content-length']) > LIMITS.bodyBytes) throw tooLarge();
    const chunks: Buffer[] = [];
    let bytes = 0;
    incoming.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes <= LIMITS.bodyBytes) chunks.push(chunk);
      else reject(tooLarge());
    });
    incoming.on('end', () => resolve(Buffer.concat(chunks)));
    incoming.on('error', () => reject(new UserError('The body was cut short.')));
  });
}

export async function readBody(context: Context<Env>): Promise<string> {
  const encoding = context.req.header('content-encoding')?.toLowerCase() ?? 'identity';
  if (encoding !== 'identity' && encoding !== 'gzip') {
    throw new HTTPException(415, { message: 'Only gzip is accepted as Content-Encoding.' });
  }
  const bytes = await readBytes(context.env);
  if (encoding === 'identity') return bytes.toString();
  try {
    return (await promisify(gunzip)(bytes, { maxOutputLength: LIMITS.bodyBytes })).toString();
  } catch (error) {
    throw error instanceof RangeError ? tooLarge() : new UserError('The body is not valid gzip.');
  }
}

function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input);
  if (!error) return data;
  throw new UserError(error.issues.map(({ path, message }) => [...path, message].join(': ')).join('; '));
}

/** An empty value means no value, as a form sends it. */
export function parseQuery<Schema extends z.ZodType>(context: Context, schema: Schema): z.output<Schema> {
  return parse(schema, Object.fromEntries(Object.entries(context.req.query()).filter(([, value]) => value !== '')));
}

export async function parseJsonBody<Schema extends z.ZodType>(
  context: Context<Env>,
  schema: Schema,
): Promise<z.output<Schema>> {
  const text = await readBody(context);
  try {
    return parse(schema, JSON.parse(text.trim() || '{}'));
  } catch (error) {
    throw error instanceof SyntaxError ? new UserError('The body is not JSON.') : error;
  }
}

export const wholeNumber = z.coerce.number().int().nonnegative();
export const rowLimit = wholeNumber.min(1).max(LIMITS.pageRows);

export const notFound = (what: string): HTTPException =>
  new HTTPException(404, { message: `No such ${what}. Check the id; retention may also have removed it.` });

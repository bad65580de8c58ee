import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import * as z from 'zod';
import { FIRST_FAULT_ONLY } from '../../shared/first-fault.ts';
import { LIMITS } from '../../shared/limits.ts';
import { UserError } from '../../shared/user-error.ts';
import { readJsonText } from './body.ts';

export type Env = { Bindings: HttpBindings };

function parse<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(input, FIRST_FAULT_ONLY);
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
  const text = await readJsonText(context.env.incoming);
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

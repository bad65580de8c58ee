import * as z from 'zod';
import { type Batch, batchSchema } from '../../shared/events.ts';
import { FIRST_FAULT_ONLY } from '../../shared/first-fault.ts';
import { UserError } from '../../shared/user-error.ts';

const compiledSchema = z.compile(batchSchema);

/** A sound batch that this collector cannot take as things are. Its tap keeps it. */
export class NotNow extends UserError {}

/** Errors name a field, never its value, which may be content. */
export function parseBatch(json: string): Batch {
  let parsed: { version?: unknown } | null;
  try {
    parsed = JSON.parse(json);
  } catch {
    throw new UserError('The batch is not JSON.');
  }
  if (typeof parsed?.version === 'number' && parsed.version > 1) {
    throw new NotNow(`The batch has version ${parsed.version}, from a newer tap. Upgrade this collector.`);
  }
  const { data, error } = compiledSchema.safeParse(parsed, FIRST_FAULT_ONLY);
  if (error) throw new UserError(`The batch is invalid at ${error.issues[0]?.path.join('.') || 'its top'}.`);
  return data;
}

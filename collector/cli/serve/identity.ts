import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import * as z from 'zod';
import { UserError } from '../../../shared/user-error.ts';
import type { StateFolder } from '../../home/state-folder.ts';

const identitySchema = z.object({
  readToken: z.string().min(16),
  sendToken: z.string().min(16),
  instanceId: z.string(),
});

/** What stays the same across restarts, so that browsers, taps and backends know the collector again. */
export type Identity = z.output<typeof identitySchema>;

/** Through a rename, so that a reader never sees half a file. */
export function writePrivateJson(file: string, value: object): void {
  writeFileSync(`${file}.new`, `${JSON.stringify(value)}\n`, { mode: 0o600, flush: true });
  renameSync(`${file}.new`, file);
}

export function loadIdentity({ tokensFile }: StateFolder): Identity {
  if (!existsSync(tokensFile)) {
    const newToken = (): string => randomBytes(24).toString('hex');
    writePrivateJson(tokensFile, { readToken: newToken(), sendToken: newToken(), instanceId: randomUUID() });
  }
  try {
    return identitySchema.parse(JSON.parse(readFileSync(tokensFile, 'utf8').trim()));
  } catch {
    throw new UserError(
      `${tokensFile} cannot be read. Delete it to get new tokens, then sign in again with \`turnscope open\`.`,
    );
  }
}

import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import * as z from 'zod';
import { UserError } from '../../../shared/user-error.ts';
import { writePrivateFile } from '../../home/private-file.ts';
import type { StateFolder } from '../../home/state-folder.ts';

const identitySchema = z.object({
  readToken: z.string().min(16),
  sendToken: z.string().min(16),
  instanceId: z.string(),
});

/** What stays the same across restarts, so that browsers, taps and backends know the collector again. */
type Identity = z.output<typeof identitySchema>;

export function loadIdentity({ tokensFile }: StateFolder): Identity {
  if (!existsSync(tokensFile)) {
    const newToken = (): string => randomBytes(24).toString('hex');
    const identity: Identity = { readToken: newToken(), sendToken: newToken(), instanceId: randomUUID() };
    writePrivateFile(tokensFile, JSON.stringify(identity));
  }
  try {
    return identitySchema.parse(JSON.parse(readFileSync(tokensFile, 'utf8').trim()));
  } catch {
    throw new UserError(
      `${tokensFile} cannot be read. Delete it to get new tokens, then sign in again with \`turnscope open\`.`,
    );
  }
}

import { mkdirSync, writeFileSync } from 'node:fs';
import type { ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { drainSpool } from '../../collector/tap/spool.ts';
import { type Batch, batchSchema } from '../../shared/events.ts';
import { startLocalServer } from '../support/local-server.ts';
import { turnscopeCommand } from '../support/paths.ts';

/** The built tap in front of a few lines of JavaScript. */
export const tapped = (script: string) => turnscopeCommand('wrap', '--', process.execPath, '-e', script);

/** Answers each request, and exits with 7 when its stdin closes. */
export const ANSWERING = `
  require('readline').createInterface({ input: process.stdin })
    .on('line', (line) => console.log(JSON.stringify({ id: JSON.parse(line).id, result: {} })))
    .on('close', () => { process.exitCode = 7; });`;

export async function spooledBatches(home: string) {
  const batches: Batch[] = [];
  await drainSpool(stateFolderAt(home), async (text) => void batches.push(batchSchema.parse(JSON.parse(text))));
  return batches;
}

export const spooledEvents = async (home: string) => (await spooledBatches(home)).flatMap(({ events }) => events);

/** Acknowledges and keeps batches, unless `misbehave` is set. With `home`, it is that folder's collector. */
export async function startReceiver(home?: string, token = 'send-token') {
  const receiver = {
    url: '',
    posts: 0,
    batches: [] as (Batch & { query: URLSearchParams })[],
    misbehave: undefined as ((response: ServerResponse) => void) | undefined,
    events: () => receiver.batches.flatMap(({ events }) => events),
  };
  const { url, server } = await startLocalServer(async (request, response) => {
    const body = await json(request).catch(() => null);
    if (!body) return;
    receiver.posts += 1;
    if (receiver.misbehave) return receiver.misbehave(response);
    if (request.headers.authorization !== `Bearer ${token}`) return void response.writeHead(401).end();
    const batch = batchSchema.parse(body);
    const isRepeat = receiver.batches.some(
      ({ session, sequence }) => session.id === batch.session.id && sequence === batch.sequence,
    );
    if (!isRepeat) receiver.batches.push({ ...batch, query: new URL(request.url ?? '', url).searchParams });
    response.end(JSON.stringify({ sequence: batch.sequence }));
  });
  if (home) {
    mkdirSync(home, { recursive: true });
    writeFileSync(stateFolderAt(home).collectorFile, JSON.stringify({ url, pid: process.pid, sendToken: token }));
  }
  return Object.assign(receiver, { url, server });
}

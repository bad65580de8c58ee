import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { stateFolderAt } from '../../collector/home/state-folder.ts';
import { localityOf } from '../../collector/tap/locality.ts';
import { destinationFolder, MAX_SPOOL_BYTES, spoolSize } from '../../collector/tap/spool.ts';
import { connectStdio } from '../support/codex-session.ts';
import { throwawayHome } from '../support/collector.ts';
import { throwawayFolder, writeFiles } from '../support/folders.ts';
import { runProcess } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { ANSWERING, spooledBatches, spooledEvents, startReceiver, tapped } from './tapped.ts';

const REQUEST = '{"id":1,"method":"thread/list"}\n';
const UNDISTURBED = { code: 7, signal: null, stdout: '{"id":1,"result":{}}\n', stderr: '' };
const runSession = (env) => runProcess(tapped(ANSWERING), { env, input: REQUEST });
const typesOf = (events) => events.map(({ type }) => type);
const isGapless = (batches) => batches.every(({ sequence }, index) => sequence === index + 1);

test('a session says where it runs, and leaves no spool when the collector took it all', async () => {
  const home = throwawayHome();
  const receiver = await startReceiver(home);
  writeFiles(home, { 'settings.env': '\ufeffturnscope_label=TICKET-7\r\n' });
  const tap = connectStdio(tapped(ANSWERING), { env: { TURNSCOPE_HOME: home, TURNSCOPE_SAMPLE: '1' } });
  await tap.client.request('thread/list');
  await until(() => typesOf(receiver.events()).includes('response'));
  await until(() => spoolSize(stateFolderAt(home)).batches === 0);
  expect(receiver.batches[0].session).toMatchObject({
    label: 'TICKET-7',
    isSample: true,
    pid: tap.child.pid,
    ...localityOf(stateFolderAt(home)),
  });
});

test('a collector that starts late, and again on another port with another token, gets every batch in order', async () => {
  const home = throwawayHome();
  const tap = connectStdio(tapped(ANSWERING), { env: { TURNSCOPE_HOME: home } });
  const replies = (receiver) => typesOf(receiver.events()).filter((type) => type === 'response').length;
  await tap.client.request('thread/list');
  await until(() => spoolSize(stateFolderAt(home)).batches > 0);
  const first = await startReceiver(home);
  await until(() => replies(first) === 1 && !first.batches.at(-1).query.has('behind'));
  expect(first.batches[0].query.get('behind')).toBe('true');
  await until(() => spoolSize(stateFolderAt(home)).batches === 0);

  first.server.close().closeAllConnections();
  await tap.client.request('thread/list');
  const second = await startReceiver(home, 'new-token');
  await until(() => replies(second) === 1);
  const sequences = new Set([...first.batches, ...second.batches].map(({ sequence }) => sequence));
  expect([...sequences]).toEqual([...sequences].map((_, index) => index + 1));
});

test.each([
  ['hangs', () => {}],
  ['refuses the token', (response) => response.writeHead(401).end()],
  ['fails', (response) => response.writeHead(500).end()],
  ['answers garbage', (response) => response.end('<html>')],
  ['acknowledges nothing', (response) => response.end('{}')],
  ['answers without end', (response) => response.write('x'.repeat(1e6))],
  ['hangs up', (response) => response.destroy()],
])('with a collector that %s, the session is unchanged and its events are kept', async (_, misbehave) => {
  const home = throwawayHome();
  const receiver = Object.assign(await startReceiver(home), { misbehave });
  const tap = connectStdio(tapped(ANSWERING), { env: { TURNSCOPE_HOME: home } });
  expect(await tap.client.request('thread/list')).toEqual({});
  await until(() => receiver.posts > 0);
  expect(await tap.close()).toEqual({ code: 7, signal: null });
  expect(tap.stderr()).toBe('');
  const batches = await spooledBatches(home);
  expect(isGapless(batches)).toBe(true);
  expect(typesOf(batches.flatMap(({ events }) => events))).toEqual(['request', 'response', 'eof', 'closed']);
});

test('a batch that is refused for good holds up none behind it, and is logged', async () => {
  const home = throwawayHome();
  const receiver = await startReceiver(home);
  receiver.misbehave = (response) => {
    receiver.misbehave = undefined;
    response.writeHead(422).end();
  };
  const tap = connectStdio(tapped(ANSWERING), { env: { TURNSCOPE_HOME: home } });
  await until(() => receiver.posts > 0);
  await tap.client.request('thread/list');
  expect(await until(() => receiver.batches[0])).toMatchObject({ sequence: 2 });
  expect(readFileSync(stateFolderAt(home).tapLogFile, 'utf8')).toContain('422');
});

test("nothing is sent to a dead collector's port", async () => {
  const home = throwawayHome();
  const squatter = await startReceiver();
  writeFiles(home, { 'collector.json': JSON.stringify({ url: squatter.url, pid: 2 ** 30, sendToken: 'send-token' }) });
  expect(await runSession({ TURNSCOPE_HOME: home })).toEqual(UNDISTURBED);
  expect(squatter.posts).toBe(0);
});

test('what a tap leaves for a remote collector is sent by the next one, and by nobody else', async () => {
  const receiver = await startReceiver();
  const env = { TURNSCOPE_HOME: throwawayHome(), TURNSCOPE_URL: receiver.url, TURNSCOPE_TOKEN: 'send-token' };
  expect(await runSession({ ...env, TURNSCOPE_TOKEN: 'wrong' })).toEqual(UNDISTURBED);
  expect(await spooledEvents(env.TURNSCOPE_HOME)).toEqual([]);
  connectStdio(tapped(ANSWERING), { env });
  await until(() => typesOf(receiver.events()).includes('closed'));
  expect(typesOf(receiver.events()).sort()).toEqual(['closed', 'eof', 'request', 'response']);
});

test("a killed tap's spooled events are there to be drained", async () => {
  const home = throwawayHome();
  const tap = connectStdio(tapped(ANSWERING), { env: { TURNSCOPE_HOME: home } });
  await tap.client.request('thread/list');
  await until(() => spoolSize(stateFolderAt(home)).batches > 0);
  tap.child.kill('SIGKILL');
  await tap.exited;
  expect(await spooledBatches(home)).not.toEqual([]);
});

test.each([
  ['a state folder that cannot be made', (folder) => writeFileSync(join(folder, 'state'), '')],
  ['a spool that cannot be written', (folder) => writeFiles(folder, { 'state/spool': '', 'state/tap.log/': '' })],
  ['settings that cannot be read', (folder) => writeFiles(folder, { 'state/settings.env/': '' })],
  [
    'a damaged collector.json',
    (folder) => writeFiles(folder, { 'state/collector.json': `{"url":7,"pid":${process.pid}}` }),
  ],
  ['a TURNSCOPE_URL that is none', (folder) => writeFiles(folder, { 'state/settings.env': 'TURNSCOPE_URL=nonsense' })],
])('with %s the session is unchanged', async (_, spoil) => {
  const folder = throwawayFolder();
  spoil(folder);
  expect(await runSession({ TURNSCOPE_HOME: join(folder, 'state') })).toEqual(UNDISTURBED);
});

/** The cap is checked by the sizes in the names, so one empty file can stand for a full spool. */
function fillSpool(home) {
  const filler = join(destinationFolder(stateFolderAt(home)), `1.${process.pid}.filler`);
  mkdirSync(filler, { recursive: true });
  writeFileSync(join(filler, `1-${MAX_SPOOL_BYTES}.json`), '');
}

test('with a full spool, a session still leaves its end and a count of what it dropped', async () => {
  const home = throwawayHome();
  fillSpool(home);
  expect(await runSession({ TURNSCOPE_HOME: home })).toEqual(UNDISTURBED);
  expect(await spooledEvents(home)).toMatchObject([
    { type: 'dropped', count: 3 },
    { type: 'closed', exitCode: 7 },
  ]);
});

test('with a full spool and no collector, a flood is dropped past the memory cap, and each event is accounted for', async () => {
  const home = throwawayHome();
  fillSpool(home);
  const count = 60_000;
  const flood = `const line = JSON.stringify({ method: 'turn/plan/updated', params: { threadId: 't'.repeat(200), turnId: 'u' } });
    process.stdout.write((line + '\\n').repeat(${count}) + '{"method":"warning"}\\n'); process.stdin.resume();`;
  const tap = connectStdio(tapped(flood), { env: { TURNSCOPE_HOME: home } });
  await tap.client.next('warning');
  await until(() => readFileSync(stateFolderAt(home).tapLogFile, { flag: 'a+' }).includes('being dropped'));
  const receiver = await startReceiver(home);
  const accounted = () => receiver.events().reduce((sum, event) => sum + (event.count ?? 1), 0);
  await until(() => accounted() >= count);
  expect(accounted()).toBe(count);
  expect(typesOf(receiver.events())).toContain('dropped');
  expect(isGapless(receiver.batches)).toBe(true);
});

test('a bug in our own reading costs an event and not the session', async () => {
  const folder = throwawayFolder();
  const home = join(folder, 'state');
  const bug = `if (process.argv[2] === 'wrap') Array.prototype.findLast = () => { throw new TypeError('CANARY'); };`;
  writeFiles(folder, { 'bug.cjs': bug });
  expect(await runSession({ TURNSCOPE_HOME: home, NODE_OPTIONS: `--require ${join(folder, 'bug.cjs')}` })).toEqual(
    UNDISTURBED,
  );
  expect(typesOf(await spooledEvents(home))).toEqual(['dropped', 'eof', 'closed']);
  expect(readFileSync(stateFolderAt(home).tapLogFile, 'utf8')).toMatch(
    /failed to read a message: TypeError at [\w.-]+:\d+\n$/,
  );
});

import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runTurnscope, throwawayHome } from '../support/collector.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { isAlive, launch, runProcess, startProcess } from '../support/processes.ts';
import { until } from '../support/until.ts';
import { spooledEvents, startReceiver, tapped } from './tapped.ts';

const freshEnv = () => ({ TURNSCOPE_HOME: throwawayHome() });
const wrapped = (...command) => turnscopeCommand('wrap', '--', ...command);
const STAY = 'setInterval(() => {}, 1000);';
const OUR_TRACE = /,"trace":\{"traceparent":"00-[0-9a-f]{32}-[0-9a-f]{16}-01"\}/g;

test("any bytes in any chunks come back as sent, on stdout and stderr, but for each request's trace", async () => {
  const request = '{"id":9223372036854775807,"method":"x","params":{"trace":"\u2028"}}';
  const piece = fc.oneof(
    fc.uint8Array({ maxLength: 200 }),
    fc.constantFrom(`\n${request}\r\n`, '\n', '{"method":"x"}\n'),
  );
  const sent = Buffer.concat(
    [...fc.sample(piece, { seed: 1, numRuns: 3000 }), `\n${request}`].map((each) => Buffer.from(each)),
  );
  const echoTwice = 'process.stdin.pipe(process.stdout); process.stdin.pipe(process.stderr);';
  const { child } = launch(tapped(echoTwice), { env: freshEnv() });
  const outputs = Promise.all([buffer(child.stdout), buffer(child.stderr)]);
  for (let at = 0, size = 1; at < sent.length; at += size, size = (size * 31) % 997) {
    await new Promise((resolve) => child.stdin.write(sent.subarray(at, at + size), resolve));
  }
  child.stdin.end();
  const [stdout, stderr] = (await outputs).map((bytes) => bytes.toString('latin1'));
  expect(stderr).toBe(stdout);
  expect(stdout.replace(OUR_TRACE, '')).toBe(sent.toString('latin1'));
  expect(stdout.match(OUR_TRACE)).toHaveLength(sent.toString().split(request).length - 1);
});

test.runIf(process.platform === 'linux')(
  'a 150 MB line passes both ways in bounded memory, and is reported',
  async () => {
    const env = freshEnv();
    const { child, exited } = launch(wrapped('cat'), { env });
    const [sent, received] = [createHash('md5'), createHash('md5')];
    let missingBytes = 0;
    child.stdout.on('data', (chunk) => {
      received.update(chunk);
      missingBytes -= chunk.length;
    });
    for (const piece of ['{"id":1,"method":"x","params":"', ...Array(150).fill(Buffer.alloc(2 ** 20, 'a')), '"}\n']) {
      sent.update(piece);
      missingBytes += piece.length;
      if (!child.stdin.write(piece)) await once(child.stdin, 'drain');
    }
    await until(() => missingBytes === 0);
    const peakMb = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
    child.stdin.end();
    await exited;
    expect(received.digest('hex')).toBe(sent.digest('hex'));
    // Node itself, and the 64 MiB that each direction may hold. Holding the line whole would take 300 MB more.
    expect(peakMb).toBeLessThan(280);
    const events = await spooledEvents(env.TURNSCOPE_HOME);
    expect(events.filter(({ type }) => type === 'anomaly')).toHaveLength(2);
    expect(events.some(({ type }) => type === 'dropped')).toBe(true);
  },
);

test('with stderr merged into stdout, no line is broken', async () => {
  const both = `(async () => { for (let i = 0; i < 200; i++) {
    process.stdout.write('o'.repeat(100_000) + '\\n'); process.stderr.write('e'.repeat(3000) + '\\n');
    await new Promise(setImmediate); } })()`;
  const { stdout } = await runProcess(['sh', '-c', '"$@" 2>&1 | cat', 'sh', ...tapped(both)], { env: freshEnv() });
  const shapes = stdout
    .trimEnd()
    .split('\n')
    .map((line) => (/^(o+|e+)$/.test(line) ? line[0] + line.length : 'broken'));
  expect(shapes.sort()).toEqual([...Array(200).fill('e3000'), ...Array(200).fill('o100000')]);
});

test('a server that ends before the tap has loaded keeps its output and exit code', async () => {
  const env = freshEnv();
  const result = await runProcess(wrapped('sh', '-c', 'echo out; echo "Error: bad config" >&2; exit 3'), { env });
  expect(result).toEqual({ code: 3, signal: null, stdout: 'out\n', stderr: 'Error: bad config\n' });
  expect((await spooledEvents(env.TURNSCOPE_HOME)).at(-1)).toMatchObject({ exitCode: 3, stderr: 'Error: bad config' });
});

test('a command that cannot be run is named, with exit code 127', async () => {
  expect(await runTurnscope(['wrap', '--', 'no-such-codex'])).toMatchObject({
    code: 127,
    stdout: '',
    stderr: expect.stringContaining('"no-such-codex"'),
  });
});

test('the environment and arguments stay as given, less our token', async () => {
  const env = { ...freshEnv(), TRACEPARENT: 'kept', RUST_LOG: 'info' };
  const command = [
    process.execPath,
    '-p',
    'JSON.stringify([process.env, process.argv])',
    '--',
    'a b',
    '$HOME',
    '--help',
  ];
  const direct = await runProcess(command, { env });
  expect(await runProcess(wrapped(...command), { env: { ...env, TURNSCOPE_TOKEN: 'secret' } })).toEqual(direct);
});

test.each([
  ['SIGTERM', STAY, { code: null, signal: 'SIGTERM' }],
  ['SIGHUP', STAY, { code: null, signal: 'SIGHUP' }],
  ['SIGINT', `process.on('SIGINT', () => process.exit(5)); ${STAY}`, { code: 5, signal: null }],
])('%s reaches the server, and the tap ends as the server did', async (signal, script, exit) => {
  const env = freshEnv();
  const tap = startProcess(tapped(`${script} console.log('ready')`), { env });
  await tap.printed(/ready/);
  tap.child.kill(signal);
  expect(await tap.exited).toEqual(exit);
  expect((await spooledEvents(env.TURNSCOPE_HOME)).at(-1)).toMatchObject({ type: 'closed', forwardedSignal: signal });
});

test.each(['KILL', 'PIPE'])('a server that dies of SIG%s ends the tap the same way', async (name) => {
  expect(await runTurnscope(['wrap', '--', 'sh', '-c', `kill -${name} $$`])).toMatchObject({ signal: `SIG${name}` });
});

test('when the tap is killed, the server sees the end of its input', async () => {
  const marker = `${throwawayHome()}.eof`;
  const tap = startProcess(wrapped('sh', '-c', 'echo ready; cat; echo eof > "$0"', marker), { env: freshEnv() });
  await tap.printed(/ready/);
  tap.child.kill('SIGKILL');
  await expect.poll(() => readFileSync(marker, 'utf8'), { timeout: 30_000 }).toBe('eof\n');
});

test('a process that the server leaves behind does not hold the tap up', async () => {
  const { code, stdout } = await runTurnscope(['wrap', '--', 'sh', '-c', 'sleep 600 & echo $!']);
  expect(code).toBe(0);
  expect(isAlive(Number(stdout))).toBe(true);
});

test('a server that closes its stdout and lives on is seen to', async () => {
  const env = freshEnv();
  const receiver = await startReceiver(env.TURNSCOPE_HOME);
  const tap = startProcess(wrapped('sh', '-c', 'exec >&-; cat >&2'), { env });
  await once(tap.child.stdout, 'end');
  await until(() => receiver.events().some(({ type, side }) => type === 'eof' && side === 'server'));
  tap.child.stdin.end('still here\n');
  expect(await tap.exited).toMatchObject({ code: 0 });
  expect(tap.output.stderr).toBe('still here\n');
});

test('a client that stops reading holds the server back, is reported, and then gets everything', async () => {
  const env = freshEnv();
  const receiver = await startReceiver(env.TURNSCOPE_HOME);
  const flood = `process.stdout.write((' '.repeat(999) + '\\n').repeat(20_000), () => console.error('all written'))`;
  const { child, exited } = launch(tapped(flood), { env });
  let stderr = '';
  child.stderr.on('data', (text) => {
    stderr += text;
  });
  const reports = () => receiver.events().filter(({ type }) => type === 'backpressure');
  await until(() => reports().length > 0);
  expect(stderr).toBe('');
  expect(await buffer(child.stdout)).toHaveLength(20_000_000);
  await exited;
  await until(() => reports().length > 1);
  expect(reports().slice(0, 2)).toMatchObject([{ isBlocked: true }, { isBlocked: false }]);
});

test('a client that closes its end gives the server a broken pipe', async () => {
  const { child, exited } = launch(wrapped('sh', '-c', 'yes "" 2>/dev/null; exit 9'), { env: freshEnv() });
  child.stdout.destroy();
  expect(await exited).toEqual({ code: 9, signal: null });
});

test('a server that closes its stdin breaks the pipe for the client, and is still heard', async () => {
  const tap = startProcess(
    wrapped('sh', '-c', 'trap "echo bye; exit 4" TERM; exec <&-; while :; do sleep 0.05; done'),
    { env: freshEnv() },
  );
  await until(() => new Promise((resolve) => tap.child.stdin.write('\n', resolve)));
  tap.child.kill('SIGTERM');
  expect(await tap.exited).toMatchObject({ code: 4 });
  expect(tap.output).toEqual({ stdout: 'bye\n', stderr: '' });
});

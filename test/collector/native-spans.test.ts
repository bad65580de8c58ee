import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { spansOf } from '../../shared/track-spans.ts';
import { fakeTap } from '../support/batches.ts';
import { startCollector } from '../support/collector.ts';
import { exec, say, step } from '../support/model-script.ts';
import { eventsOf, readRecording } from '../support/recordings.ts';
import { traceCodex } from '../support/traced-codex.ts';
import { until } from '../support/until.ts';

/** When each recording began, from its README. */
const RECORDED_AT_MS = { '0.177.4': 1798949247363, '0.141.0': 1798949260025 };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const requestOf = (spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });

describe.each(Object.entries(RECORDED_AT_MS))("Codex %s's own trace", (version, startMs) => {
  const name = `transport/native-otel-${version}`;
  const nativeSpans = JSON.parse(
    readFileSync(new URL(`../fixtures/recordings/${name}.otlp.json`, import.meta.url), 'utf8'),
  )
    .resourceSpans.flatMap(({ scopeSpans }) => scopeSpans)
    .flatMap(({ spans }) => spans);

  async function merged(order) {
    const collector = await startCollector({ env: { TURNSCOPE_RETAIN_FOR: '36500d' } });
    await order(
      () => collector.send(fakeTap().batch(eventsOf(readRecording(name), { startMs }))),
      (spans) => collector.api('/v1/traces', requestOf(spans), collector.sendToken),
    );
    const [{ id }] = await collector.turns();
    const [track] = (await collector.turnDetail(id)).tracks;
    return { ...track, shown: spansOf(track) };
  }

  test('shows the hidden HTTP 500 and its retry, and measures the model, in any order', async () => {
    const inferred = await merged((wire) => wire());
    const late = await merged(async (wire, native) => {
      await wire();
      await native(nativeSpans);
      await native(nativeSpans);
    });
    const earlyAndBackwards = await merged(async (wire, native) => {
      const backwards = nativeSpans.toReversed();
      for (let from = 0; from < backwards.length; from += 10) await native(backwards.slice(from, from + 10));
      await wire();
    });

    for (const { turn, shown, markers } of [late, earlyAndBackwards]) {
      const calls = shown.filter(({ kind }) => kind === 'model');
      // Two tool calls, a cut stream and its retry.
      expect(calls.map(({ isMeasured, outcome }) => [isMeasured, outcome])).toEqual(
        [undefined, undefined, 'failed', undefined].map((outcome) => [true, outcome]),
      );
      expect(shown.filter(({ parentId }) => parentId === calls[0].id).map(({ name }) => name)).toEqual([
        'HTTP 500',
        'HTTP 200 (retry 1)',
      ]);
      expect(markers.filter(({ text }) => text.includes('HTTP 500'))).toHaveLength(1);
      expect(turn.modelTime).toBe('measured');
      expect(sum(Object.values(turn.time))).toBe(inferred.turn.durationMs);
      // Codex waits about 200 ms before it retries the cut stream, which the wire takes for model time.
      expect(inferred.turn.time.modelMs - turn.time.modelMs).toBeGreaterThan(180);
      expect(Math.abs(turn.time.modelMs - sum(calls.map((call) => call.endMs - call.startMs)))).toBeLessThan(20);
      expect(turn.tokens).toEqual(inferred.turn.tokens);
    }
  });
});

test('the real Codex exports to the collector, and its retry shows in the turn', async () => {
  const collector = await startCollector();
  const exporter = `endpoint = "${collector.url}/v1/traces", protocol = "json", headers = { authorization = "Bearer ${collector.sendToken}" }`;
  const codex = await traceCodex(collector, {
    config: { tables: `[otel]\ntrace_exporter = { otlp-http = { ${exporter} } }` },
  });
  const script = [{ status: 500, error: { message: 'Try again.' } }, step(100, exec('true')), step(100, say('Done.'))];
  const { id } = await codex.runTurn(await codex.startThread(), 'Run it.', script);
  await codex.close();

  const track = await until(async () =>
    (await collector.turnDetail(id)).tracks.find(({ turn }) => turn.modelTime === 'measured'),
  );
  expect(spansOf(track).map(({ name }) => name)).toContain('HTTP 500');
});

test('protobuf is refused with the setting to change, gzip is read, and other JSON is named', async () => {
  const { url, sendToken } = await startCollector();
  const post = (headers, body) =>
    fetch(`${url}/v1/traces`, { method: 'POST', headers: { authorization: `Bearer ${sendToken}`, ...headers }, body });
  const json = { 'content-type': 'application/json' };

  const protobuf = await post({ 'content-type': 'application/x-protobuf' }, 'bytes');
  expect([protobuf.status, (await protobuf.json()).error]).toEqual([415, expect.stringContaining('protocol = "json"')]);
  expect((await post({ ...json, 'content-encoding': 'gzip' }, gzipSync('{}'))).status).toBe(200);
  const other = await post(json, '{"resourceSpans":7}');
  expect([other.status, (await other.json()).error]).toEqual([400, expect.stringContaining('resourceSpans')]);
});

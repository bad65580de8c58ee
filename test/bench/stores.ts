// The optional peers: Jaeger on badger, fed over Zipkin, and autotel-devtools, fed over OTLP.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from '../export/free-port.ts';
import { call, newFolder, start } from './collector.ts';
import { eventually } from './measure.ts';

const { PEER_BIN = '', PEER_MODULES = '' } = process.env;
const JAEGER = join(PEER_BIN, 'jaeger-all-in-one');
const AUTOTEL = join(PEER_MODULES, 'node_modules/autotel-devtools/dist/cli.js');
export const hasJaeger = existsSync(JAEGER);
export const hasAutotel = existsSync(AUTOTEL);

export function zipkinTrace(hex, spanCount) {
  const [traceId, root, startUs] = [hex(32), hex(16), (Date.now() - 600_000) * 1000];
  return Array.from({ length: spanCount }, (_, index) => ({
    traceId,
    id: index ? hex(16) : root,
    parentId: index ? root : undefined,
    name: index ? 'execute_tool shell' : 'invoke_agent codex',
    timestamp: startUs + index * 1000,
    duration: index ? 900 : spanCount * 1000,
    localEndpoint: { serviceName: 'codex' },
    tags: {
      'gen_ai.operation.name': 'execute_tool',
      'gen_ai.conversation.id': traceId,
      'codex.item.id': `call_${index}`,
      'codex.item.status': 'completed',
    },
  }));
}

export const inChunks = (list, size) =>
  Array.from({ length: Math.ceil(list.length / size) }, (_, index) => list.slice(index * size, (index + 1) * size));

export async function startJaeger() {
  const folder = newFolder();
  const [zipkin, admin, query] = [await freePort(), await freePort(), await freePort()].map(
    (port) => `127.0.0.1:${port}`,
  );
  const unused = [
    'collector.grpc-server.host-port',
    'collector.http-server.host-port',
    'query.grpc-server.host-port',
    'http-server.host-port',
    ...['jaeger-binary', 'jaeger-compact', 'zipkin-compact'].map((name) => `processor.${name}.server-host-port`),
  ];
  const flags = {
    'badger.ephemeral': false,
    'badger.directory-key': `${folder}/keys`,
    'badger.directory-value': `${folder}/values`,
    'collector.queue-size': 200_000,
    'collector.zipkin.host-port': zipkin,
    'admin.http.host-port': admin,
    'query.http-server.host-port': query,
  };
  // It would otherwise listen on every interface.
  for (const name of unused) flags[name] = `127.0.0.1:${await freePort()}`;
  const server = start(
    [JAEGER, ...Object.entries(flags).map(([name, value]) => `--${name}=${value}`)],
    { SPAN_STORAGE_TYPE: 'badger' },
    'ignore',
  );
  const send = (body) => call(`http://${zipkin}/api/v2/spans`, {}, body);
  await eventually(() => send('[]').then(() => true));
  const SAVED = /^jaeger_spans_saved_by_svc_total\{.*result="ok".*svc="codex"\} (\S+)/gm;
  const stored = async () =>
    [...(await call(`http://${admin}/metrics`)).matchAll(SAVED)].reduce((sum, match) => sum + Number(match[1]), 0);
  return { ...server, url: `http://${query}`, encode: JSON.stringify, send, stored };
}

function otlpOf(spans) {
  const attributesOf = (tags) => Object.entries(tags).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const encoded = spans.map(({ traceId, id, parentId, name, timestamp, duration, tags }) => ({
    traceId,
    spanId: id,
    parentSpanId: parentId,
    name,
    kind: 1,
    startTimeUnixNano: `${timestamp}000`,
    endTimeUnixNano: `${timestamp + duration}000`,
    attributes: attributesOf(tags),
  }));
  const resource = { attributes: attributesOf({ 'service.name': 'codex' }) };
  return JSON.stringify({ resourceSpans: [{ resource, scopeSpans: [{ scope: { name: 'bench' }, spans: encoded }] }] });
}

export async function startAutotel() {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const server = start(
    [join(PEER_BIN, 'node'), AUTOTEL, '--port', `${port}`, '--db', join(newFolder(), 'spans.db')],
    {},
    'ignore',
  );
  const stored = async () => JSON.parse(await call(`${url}/api/stats`)).spanCount;
  await eventually(async () => (await stored()) === 0);
  return { ...server, encode: otlpOf, send: (body) => call(`${url}/v1/traces`, {}, body), stored };
}

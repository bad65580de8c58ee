// An OTLP/JSON receiver on loopback that keeps what it takes, and can be told to misbehave.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';

type Attributes = Record<string, unknown>;

/** An OTLP span with its attributes as plain values and its times in milliseconds. */
type ReceivedSpan = {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  traceState?: string;
  name: string;
  kind: number;
  startMs: number;
  endMs: number;
  status: { code: number; message?: string };
  attributes: Attributes;
  resource: Attributes;
  events: { name: string; attributes: Attributes }[];
  links: { traceId: string; spanId: string; attributes: Attributes }[];
};

type ReceivedRequest = {
  path: string;
  headers: IncomingHttpHeaders;
  /** Decompressed. */
  body: string;
  spans: ReceivedSpan[];
  atMs: number;
};

type Answer = { status: number; headers?: Record<string, string>; body?: unknown } | 'hang';

type OtlpBackend = {
  /** For OTEL_EXPORTER_OTLP_ENDPOINT. */
  url: string;
  /** Every request, refused ones too. */
  requests: ReceivedRequest[];
  /** The spans of the requests that got a 200. */
  spans: ReceivedSpan[];
  /** Replace it to misbehave. Giving nothing means 200. */
  answer: (request: ReceivedRequest) => Answer | undefined;
  close(): Promise<void>;
};

export async function startOtlpBackend(port = 0): Promise<OtlpBackend> {
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => null);
    if (!bytes) return;
    const { url: path = '', headers } = incoming;
    const body = String(headers['content-encoding'] === 'gzip' ? gunzipSync(bytes) : bytes);
    const spans = headers['content-type'] === 'application/json' ? spansOf(JSON.parse(body)) : [];
    const request = { path, headers, body, spans, atMs: Date.now() };
    backend.requests.push(request);
    const answer = backend.answer(request) ?? { status: 200 };
    if (answer === 'hang') return;
    if (answer.status === 200) backend.spans.push(...spans);
    response.writeHead(answer.status, { 'content-type': 'application/json', ...answer.headers });
    response.end(JSON.stringify(answer.body ?? {}));
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  const backend: OtlpBackend = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests: [],
    spans: [],
    answer: () => undefined,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
  return backend;
}

function spansOf({ resourceSpans = [] }): ReceivedSpan[] {
  return resourceSpans.flatMap(({ resource, scopeSpans }) => {
    const resourceAttributes = withPlainAttributes(resource).attributes;
    return scopeSpans
      .flatMap(({ spans }) => spans)
      .map(({ startTimeUnixNano, endTimeUnixNano, events, links, ...span }) => ({
        ...withPlainAttributes(span),
        startMs: toMs(startTimeUnixNano),
        endMs: toMs(endTimeUnixNano),
        resource: resourceAttributes,
        events: events.map(withPlainAttributes),
        links: links.map(withPlainAttributes),
      }));
  });
}

const toMs = (nanoseconds) => Number(BigInt(nanoseconds) / 1000n) / 1000;

const plainValue = (value) => value.arrayValue?.values.map(plainValue) ?? Object.values(value)[0];

const withPlainAttributes = (holder) => ({
  ...holder,
  attributes: Object.fromEntries(holder.attributes.map(({ key, value }) => [key, plainValue(value)])),
});

// What the trace and metric exports both need from the SDK. Loaded only once one of them has work to do.
import { type ClientRequest, Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { Attributes } from '@opentelemetry/api';
import type { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { defaultResource, type Resource, resourceFromAttributes } from '@opentelemetry/resources';
import type { Destination } from './export-settings.ts';

type ExporterOptions = NonNullable<ConstructorParameters<typeof OTLPTraceExporter>[0]>;

type Connection = {
  exporterOptions: ExporterOptions;
  carries(request: ClientRequest): boolean;
  /** Cuts the requests in flight. */
  cut(): void;
  /** Also ends the exporter's own retries. */
  close(): void;
};

export function connectTo({ url, headers, compression, timeoutMs, tls }: Destination): Connection {
  const agent =
    url.protocol === 'https:' ? new HttpsAgent({ keepAlive: true, ...tls }) : new HttpAgent({ keepAlive: true });
  let isClosed = false;
  return {
    exporterOptions: {
      url: url.href,
      compression: compression as ExporterOptions['compression'],
      timeoutMillis: timeoutMs,
      httpAgentOptions: () => agent,
      // The exporter cannot be cancelled, but it asks for its headers before each try.
      headers: async () => {
        if (isClosed) throw new Error('turnscope is stopping');
        return headers;
      },
    },
    carries: (request) => 'agent' in request && request.agent === agent,
    cut: () => agent.destroy(),
    close() {
      isClosed = true;
      agent.destroy();
    },
  };
}

export const resourceWith = (attributes: Attributes): Resource =>
  defaultResource().merge(resourceFromAttributes(attributes));

/** The SDK's constructors mix `process.env` into their options. Our settings must be the only source. */
export function withoutOtelVariables<Result>(construct: () => Result): Result {
  const hidden = Object.entries(process.env).filter(([name]) => /^OTEL_/i.test(name));
  for (const [name] of hidden) delete process.env[name];
  try {
    return construct();
  } finally {
    Object.assign(process.env, Object.fromEntries(hidden));
  }
}

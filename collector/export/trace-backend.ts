// Sends one batch through the SDK's exporter and says what became of it.
// https://opentelemetry.io/docs/specs/otlp/#otlphttp-response
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import type { ClientRequest, IncomingMessage } from 'node:http';
import type { ExportResult } from '@opentelemetry/core';
import { OTLPTraceExporter as JsonExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { OTLPTraceExporter as ProtobufExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import { JsonTraceSerializer, ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { FinishedSpans } from '../../shared/finished.ts';
import type { Destination } from './export-settings.ts';
import { type OtelSpan, toOtelSpans } from './otel-spans.ts';
import { describeFailure, retryAfterMs } from './retry.ts';
import { connectTo, resourceWith, withoutOtelVariables } from './sdk.ts';
import type { Identity } from './telemetry.ts';

export type Delivery =
  | { status: 'taken'; rejectedSpans: number; reason: string }
  | { status: 'rejected'; reason: string }
  | { status: 'not-now'; reason: string; retryAfterMs: number };

export type TraceBackend = { send(groups: FinishedSpans[]): Promise<Delivery>; close(): void };

type Answer = { response: IncomingMessage; body: Buffer[] };

const RESPONSES = 'http.client.response.finish';
const RETRYABLE_STATUSES = [429, 502, 503, 504];
/** These fault the address or the credentials, not the spans, which can still be sent once that is put right. */
const ADVICE_BY_STATUS: Record<number, string> = {
  401: 'check OTEL_EXPORTER_OTLP_HEADERS',
  403: 'check OTEL_EXPORTER_OTLP_HEADERS',
  404: 'check the endpoint',
  405: 'check the endpoint',
  415: 'check OTEL_EXPORTER_OTLP_PROTOCOL',
};
const ENCODINGS = {
  'http/json': { Exporter: JsonExporter, serializer: JsonTraceSerializer },
  'http/protobuf': { Exporter: ProtobufExporter, serializer: ProtobufTraceSerializer },
};
const WEB_PAGE = 'a web page answered: check the endpoint; OTLP over HTTP is usually on port 4318';
const REASON_CHARS = 200;

export function openTraceBackend(destination: Destination, identity: Identity, includeContent: boolean): TraceBackend {
  const { Exporter, serializer } = ENCODINGS[destination.protocol];
  const connection = connectTo(destination);
  const exporter = withoutOtelVariables(() => new Exporter(connection.exporterOptions));
  const source = {
    resource: resourceWith(identity.resourceAttributes),
    instrumentationScope: identity.scope,
    includeContent,
  };

  // The exporter's result holds neither a long `Retry-After` nor a partial success, so we read its last answer too.
  async function exportSpans(spans: OtelSpan[]): Promise<{ error?: Error; answer?: Answer }> {
    let answer: Answer | undefined;
    const watch = (message: unknown): void => {
      const { request, response } = message as { request: ClientRequest; response: IncomingMessage };
      if (!connection.carries(request)) return;
      const body: Buffer[] = [];
      response.on('data', (chunk) => body.push(chunk));
      answer = { response, body };
    };
    subscribe(RESPONSES, watch);
    // The exporter's own timeout covers neither connecting nor an answer that trickles.
    const deadline = setInterval(connection.cut, destination.timeoutMs * 2);
    try {
      const result = await new Promise<ExportResult>((resolve) => exporter.export(spans, resolve));
      return { error: result.error, answer };
    } finally {
      clearInterval(deadline);
      unsubscribe(RESPONSES, watch);
    }
  }

  function taken(body: Buffer[]): Delivery {
    try {
      const { rejectedSpans, errorMessage } = serializer.deserializeResponse(Buffer.concat(body)).partialSuccess ?? {};
      return { status: 'taken', rejectedSpans: Number(rejectedSpans) || 0, reason: oneLine(errorMessage ?? '') };
    } catch {
      // The status has already said that the spans were taken.
      return { status: 'taken', rejectedSpans: 0, reason: '' };
    }
  }

  return {
    async send(groups) {
      const { error, answer } = await exportSpans(groups.flatMap((group) => toOtelSpans(group, source)));
      if (error) return answer ? refused(answer) : notNow(describeFailure(error));
      return isWebPage(answer) ? notNow(WEB_PAGE) : taken(answer?.body ?? []);
    },
    close: connection.close,
  };
}

const notNow = (reason: string, askedMs = 0): Delivery => ({ status: 'not-now', reason, retryAfterMs: askedMs });

/** Jaeger's own page, or a sign-in page, answers any post with a 200 and keeps nothing. */
const isWebPage = (answer: Answer | undefined): boolean =>
  /^text\/html/i.test(answer?.response.headers['content-type'] ?? '') &&
  /^\s*</.test(Buffer.concat(answer?.body ?? []).toString());

function refused({ response: { statusCode = 0, statusMessage, headers }, body }: Answer): Delivery {
  const advice = statusCode < 400 ? 'check the endpoint' : ADVICE_BY_STATUS[statusCode];
  const isText = /^(text\/plain|application\/json)/.test(headers['content-type'] ?? '');
  const detail = advice ?? (isText && Buffer.concat(body).toString());
  const reason = oneLine(`HTTP ${statusCode} ${statusMessage}${detail ? `: ${detail}` : ''}`);
  if (!advice && !RETRYABLE_STATUSES.includes(statusCode)) return { status: 'rejected', reason };
  return notNow(reason, retryAfterMs(headers['retry-after'], Date.now()));
}

/** A backend's words end up in the log and the terminal. */
const oneLine = (text: string): string =>
  text
    .slice(0, REASON_CHARS)
    .replace(/\p{Cc}+/gu, ' ')
    .trim();

import { expect, test } from 'vitest';
import { UserError } from '../../shared/user-error.ts';
import { readExportSettings, withoutSecrets } from './export-settings.ts';

const read = (settings) => readExportSettings({ OTEL_EXPORTER_OTLP_ENDPOINT: 'http://backend:4318', ...settings });
const urlsOf = ({ traces, metrics }) => [traces?.url.href, metrics?.url.href];

test.each([
  [{}, ['http://backend:4318/v1/traces', 'http://backend:4318/v1/metrics']],
  [
    { OTEL_EXPORTER_OTLP_ENDPOINT: 'https://b/otlp/?k=1' },
    ['https://b/otlp/v1/traces?k=1', 'https://b/otlp/v1/metrics?k=1'],
  ],
  [
    { OTEL_EXPORTER_OTLP_ENDPOINT: undefined, OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: 'http://t/in' },
    ['http://t/in', undefined],
  ],
  [
    { OTEL_TRACES_EXPORTER: 'None', OTEL_METRICS_EXPORTER: 'prometheus, otlp' },
    [undefined, 'http://backend:4318/v1/metrics'],
  ],
  [{ OTEL_METRICS_EXPORTER: 'prometheus' }, ['http://backend:4318/v1/traces', undefined]],
  [{ OTEL_SDK_DISABLED: 'Yes', OTEL_EXPORTER_OTLP_PROTOCOL: 'grpc' }, [undefined, undefined]],
])('%o sends to %o', (settings, urls) => {
  expect(urlsOf(read(settings))).toEqual(urls);
});

test("a signal's own variable wins over the general one", () => {
  const { traces, metrics } = read({
    OTEL_EXPORTER_OTLP_TRACES_PROTOCOL: 'HTTP/Protobuf',
    OTEL_EXPORTER_OTLP_TIMEOUT: '2500',
    OTEL_EXPORTER_OTLP_METRICS_TIMEOUT: '5s',
    OTEL_EXPORTER_OTLP_HEADERS: 'A=1, b = two words,',
    OTEL_EXPORTER_OTLP_TRACES_HEADERS: 'a=100%',
  });
  expect(traces).toMatchObject({ protocol: 'http/protobuf', timeoutMs: 2500, headers: { a: '100%', b: 'two words' } });
  expect(metrics).toMatchObject({ protocol: 'http/json', timeoutMs: 5000, headers: { a: '1' } });
});

test.each([
  ['OTEL_EXPORTER_OTLP_PROTOCOL', 'grpc'],
  ['OTEL_EXPORTER_OTLP_METRICS_PROTOCOL', 'grpc'],
  ['OTEL_TRACES_EXPORTER', 'zipkin'],
  ['OTEL_METRICS_EXPORTER', 'console'],
  ['OTEL_EXPORTER_OTLP_COMPRESSION', 'zstd'],
  ['OTEL_EXPORTER_OTLP_TIMEOUT', '-1'],
  ['OTEL_METRIC_EXPORT_INTERVAL', '0'],
  ['OTEL_METRIC_EXPORT_INTERVAL', '99999999999'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'localhost:4318'],
  ['OTEL_EXPORTER_OTLP_CERTIFICATE', 'no-such-file.pem'],
  ['OTEL_EXPORTER_OTLP_METRICS_TEMPORALITY_PREFERENCE', 'weekly'],
  ['TURNSCOPE_EXPORT_CONTENT', 'prompts'],
])('%s=%s is refused by name', (name, value) => {
  expect(() => read({ [name]: value })).toThrow(UserError);
  expect(() => read({ [name]: value })).toThrow(`${name} is "${value}"`);
});

test.each([
  ['OTEL_EXPORTER_OTLP_HEADERS', 'Authorization: Bearer SECRET'],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'Authorization: Basic SECRET=='],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'key=SECRET%0D%0A'],
  ['OTEL_EXPORTER_OTLP_ENDPOINT', 'grpc://me:SECRET@backend?key=SECRET'],
])('the error for %s=%s shows no secret', (name, value) => {
  expect(() => read({ [name]: value })).toThrow(new RegExp(`^(?!.*SECRET).*${name}`));
});

test('an endpoint is shown without its credentials or query', () => {
  expect(withoutSecrets(new URL('https://me:pass@backend/v1/traces?key=1'))).toBe('https://backend/v1/traces');
});

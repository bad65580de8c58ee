// What a user would write by hand: readline, JSON.parse, and the OpenTelemetry SDK in the same process.
import { spawn } from 'node:child_process';
import { createRequire } from 'node:module';
import { createInterface } from 'node:readline';

const require = createRequire(import.meta.url);
const { trace, context, propagation } = require('@opentelemetry/api');
const { NodeSDK } = require('@opentelemetry/sdk-node');
const { OTLPTraceExporter } = require('@opentelemetry/exporter-trace-otlp-http');
new NodeSDK({ traceExporter: new OTLPTraceExporter() }).start();
const tracer = trace.getTracer('wrapper');
const open = new Map();
const close = (key) => {
  open.get(key)?.end();
  open.delete(key);
};
const child = spawn(process.argv[2], process.argv.slice(3), { stdio: ['pipe', 'pipe', 'inherit'] });
child.on('close', () => process.exit());
createInterface({ input: process.stdin })
  .on('line', (line) => {
    const message = JSON.parse(line);
    const span = tracer.startSpan(message.method);
    open.set(message.id, span);
    message.trace = {};
    propagation.inject(trace.setSpan(context.active(), span), message.trace);
    child.stdin.write(`${JSON.stringify(message)}\n`);
  })
  .on('close', () => child.stdin.end());
createInterface({ input: child.stdout }).on('line', (line) => {
  process.stdout.write(`${line}\n`);
  const { id, method, params } = JSON.parse(line);
  if (method === 'item/started') open.set(params.item.id, tracer.startSpan(params.item.type));
  else close(method === 'item/completed' ? params.item.id : id);
});

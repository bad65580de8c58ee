// A stand-in for the Responses API. Each call takes the next step of the script whose prompt comes latest in the
// call's input, so threads can run side by side.
import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { startLocalServer } from './local-server.ts';
import { DEFAULT_USAGE, type ModelRequest, type Output, type Script, type Step, type Usage } from './model-script.ts';

const UNSCRIPTED: Step = { status: 400, error: { message: 'The script has no step for this call.' } };

export async function startScriptedModel() {
  const scripts = new Map<string, Script>();
  const requests: { headers: IncomingHttpHeaders; body: ModelRequest }[] = [];
  /** Hosts that were asked for through this server as a proxy. All are refused. */
  const refusedHosts: string[] = [];

  function nextStep(body: ModelRequest) {
    for (const item of body.input.toReversed()) {
      if (item.role === 'assistant' || item.type.includes('call')) continue;
      const text = JSON.stringify(item);
      const prompt = [...scripts.keys()].find((prompt) => text.includes(JSON.stringify(prompt).slice(1, -1)));
      if (prompt === undefined) continue;
      const next = scripts.get(prompt)?.shift() ?? UNSCRIPTED;
      return typeof next === 'function' ? next(body) : next;
    }
    return UNSCRIPTED;
  }

  const { server, url } = await startLocalServer(async (request, response) => {
    if (request.method !== 'POST' || request.url !== '/v1/responses') return response.writeHead(404).end();
    const body = (await json(request).catch(() => null)) as ModelRequest | null;
    if (!body) return response.destroy();
    requests.push({ headers: request.headers, body });
    await play(nextStep(body), `${requests.length}`, response);
  });
  server.on('connect', (request, socket) => {
    refusedHosts.push(request.url ?? '');
    socket.destroy();
  });
  return { url, requests, refusedHosts, script: (prompt: string, steps: Script) => scripts.set(prompt, [...steps]) };
}

export type ScriptedModel = Awaited<ReturnType<typeof startScriptedModel>>;

async function play(step: Step, callId: string, response: ServerResponse) {
  const { latencyMs = 0, deltaMs = 0, output = [], usage = DEFAULT_USAGE, end = 'completed', error } = step;
  await sleep(latencyMs);
  if (step.status) {
    response.writeHead(step.status, { 'content-type': 'application/json', ...step.headers });
    response.end(JSON.stringify({ error }));
    return;
  }
  response.writeHead(200, { 'content-type': 'text/event-stream', ...step.headers });
  const send = (type: string, data: object) =>
    response.write(`event: response.${type}\ndata: ${JSON.stringify({ type: `response.${type}`, ...data })}\n\n`);
  const id = `resp_${callId}`;
  send('created', { response: { id } });
  for (const [index, item] of output.entries()) {
    for (const [type, data] of eventsOf(item, `${item.kind}_${callId}_${index}`)) {
      if (deltaMs && type.endsWith('.delta')) await sleep(deltaMs);
      send(type, { output_index: index, ...data });
    }
  }
  if (end === 'failed') send('failed', { response: { id, status: 'failed', error } });
  if (end === 'completed') send('completed', { response: { id, usage: wireUsage(usage) } });
  if (end !== 'silent') response.end();
}

function* eventsOf(output: Output, id: string): Generator<[type: string, data: object]> {
  if (output.kind === 'message') {
    const item = { type: 'message', id, role: 'assistant', phase: output.phase };
    yield ['output_item.added', { item: { ...item, content: [] } }];
    for (const delta of deltasOf(output.text)) yield ['output_text.delta', { item_id: id, content_index: 0, delta }];
    yield ['output_item.done', { item: { ...item, content: [{ type: 'output_text', text: output.text }] } }];
  } else if (output.kind === 'reasoning') {
    const item = { type: 'reasoning', id };
    const part = { item_id: id, summary_index: 0 };
    yield ['output_item.added', { item: { ...item, summary: [] } }];
    yield ['reasoning_summary_part.added', part];
    for (const delta of deltasOf(output.text)) yield ['reasoning_summary_text.delta', { ...part, delta }];
    yield ['reasoning_summary_text.done', { ...part, text: output.text }];
    yield ['output_item.done', { item: { ...item, summary: [{ type: 'summary_text', text: output.text }] } }];
  } else if (output.kind === 'patch') {
    yield [
      'output_item.done',
      { item: { type: 'custom_tool_call', call_id: id, name: 'apply_patch', input: output.input } },
    ];
  } else {
    const { name, namespace, args } = output;
    yield [
      'output_item.done',
      { item: { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(args) } },
    ];
  }
}

const deltasOf = (text: string) => text.match(/(\S+\s*){1,3}/g) ?? [];

const wireUsage = ({ input, cached, output, reasoning }: Usage) => ({
  input_tokens: input,
  input_tokens_details: { cached_tokens: cached },
  output_tokens: output,
  output_tokens_details: { reasoning_tokens: reasoning },
  total_tokens: input + output,
});

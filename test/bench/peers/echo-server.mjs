// Stand-in app-server for timing: answers every request; `flood` streams N deltas inside one turn, and
// `bulk` streams N command results of a given size.
import { once } from 'node:events';

const line = (message) => `${JSON.stringify(message)}\n`;
const write = async (text) => process.stdout.write(text) || (await once(process.stdout, 'drain'));
const threadId = '019b7c1e-0000-7000-8000-000000000001';
const turnId = '019b7c1e-0000-7000-8000-000000000002';

async function flood(id, count) {
  const turn = (status) => ({ threadId, turn: { id: turnId, items: [], status, error: null } });
  await write(line({ method: 'turn/started', params: turn('inProgress') }));
  for (let sent = 0; sent < count; sent += 500) {
    const item = { type: 'agentMessage', id: `msg_${sent}`, text: '' };
    const delta = line({
      method: 'item/agentMessage/delta',
      params: { threadId, turnId, itemId: item.id, delta: ' word' },
      emittedAtMs: Date.now(),
    });
    await write(
      line({ method: 'item/started', params: { item, threadId, turnId } }) +
        delta.repeat(498) +
        line({ method: 'item/completed', params: { item: { ...item, text: ' word'.repeat(498) }, threadId, turnId } }),
    );
  }
  await write(
    line({ method: 'turn/completed', params: turn('completed') }) + line({ id, result: { done: 'FLOOD-END' } }),
  );
}

async function bulk(id, { count, bytes }) {
  const item = {
    type: 'commandExecution',
    command: 'cat log',
    status: 'completed',
    aggregatedOutput: 'a line\n'.repeat(bytes / 8),
  };
  const frame = line({ method: 'item/completed', params: { item: { ...item, id: 'call' }, threadId, turnId } });
  for (let sent = 0; sent < count; sent++) await write(frame);
  await write(line({ id, result: { done: 'FLOOD-END' } }));
}

let rest = '';
process.stdin.setEncoding('utf8').on('data', (chunk) => {
  const lines = (rest + chunk).split('\n');
  rest = lines.pop();
  for (const { id, method, params } of lines.map((text) => JSON.parse(text))) {
    if (method === 'flood') flood(id, params.count);
    else if (method === 'bulk') bulk(id, params);
    else process.stdout.write(line({ id, result: { data: [] } }));
  }
});

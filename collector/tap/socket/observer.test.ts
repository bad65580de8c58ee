import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { EventQueue } from '../event-queue.ts';
import { SessionTap } from '../session-tap.ts';
import { Observer } from './observer.ts';

const WAITING = { type: 'active', activeFlags: ['waitingOnApproval'] };

function observe() {
  const queue = new EventQueue(
    () => 0,
    () => {},
  );
  const tap = new SessionTap(queue, { random: Math.random, keepsContent: true });
  const sent = [];
  const observer = new Observer({ tap, queue, close: async () => {} }, (message) => sent.push(message));
  const receive = (message) => {
    observer.receive(Buffer.from(JSON.stringify(message)));
    return settled();
  };
  const reply = (result) => receive({ id: sent.at(-1).id, result });
  return { observer, sent, receive, reply, events: () => queue.take() };
}

test('a status that comes unasked outranks that in a reply', async () => {
  const { observer, receive, reply, events } = observe();
  observer.readLoadedThreads();
  await reply({ data: ['a'] });
  await receive({ method: 'thread/status/changed', params: { threadId: 'a', status: { type: 'idle' } } });
  await reply({ thread: { id: 'a', cwd: '/cart', status: WAITING } });
  expect(events()).toMatchObject([
    { type: 'thread-status', status: 'idle' },
    { type: 'thread', cwd: '/cart' },
  ]);
});

test('leaves a thread that Codex subscribed it to, and neither answers nor reports its requests', async () => {
  const { sent, receive, events } = observe();
  await receive({ method: 'turn/started', params: { threadId: 'a', turn: { id: 't' } } });
  await receive({ id: 1, method: 'item/commandExecution/requestApproval', params: { threadId: 'a', command: 'ls' } });
  expect(sent).toEqual([{ id: 1, method: 'thread/unsubscribe', params: { threadId: 'a' } }]);
  expect(events()).toEqual([]);
});

test("keeps a thread's name only once it is known not to be ephemeral", async () => {
  const { receive, events } = observe();
  const rename = (threadId) => receive({ method: 'thread/name/updated', params: { threadId, threadName: threadId } });
  await rename('unknown');
  for (const [id, ephemeral] of [
    ['private', true],
    ['kept', false],
  ]) {
    await receive({ method: 'thread/started', params: { thread: { id, ephemeral, status: WAITING } } });
    await rename(id);
  }
  expect(events().flatMap(({ name }) => name ?? [])).toEqual(['kept']);
});

import { expect, test } from 'vitest';
import { played, upTo } from '../../test/support/playback.ts';

test('a sub-agent that sends input to its parent does not become its parent', () => {
  const run = played('0.177.4/subagent', upTo('"tool":"wait"'));
  const [parent, child] = run.turns();
  const item = { id: 'reply', type: 'collabAgentToolCall', role: 'delegation', childThreadIds: [parent.threadId] };
  run.send([{ type: 'item-started', threadId: child.threadId, turnId: child.id, item }]);
  expect(run.thread(parent.threadId).parentThreadId).toBeNull();
  expect(run.turns().map(({ parentTurnId }) => parentTurnId)).toEqual([null, parent.id]);
});

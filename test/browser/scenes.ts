// Sessions in a known state, sent to a collector as a tap would send them.
import type { TapEvent } from '../../shared/events.ts';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import type { Collector } from '../support/collector.ts';

export const clientNamed = (name: string, atMs: number): TapEvent => ({
  type: 'client',
  atMs,
  name,
  experimentalApi: false,
  optOuts: [],
  unseen: [],
});

export async function awaitingApproval(collector: Collector, prompt: string, command = 'npm test', agoMs = 5000) {
  const [tap, turn, atMs] = [fakeTap(), fakeTurn({ prompt }), Date.now() - agoMs];
  await collector.send(tap.batch([...turn.start(atMs), ...turn.askApproval(atMs + 100, command)]));
  return { tap, turn };
}

export async function endedTurn(
  collector: Collector,
  prompt: string,
  endedAgoMs: number,
  durationMs: number,
  error?: { kind: string },
) {
  const [tap, turn, endMs] = [fakeTap(), fakeTurn({ prompt }), Date.now() - endedAgoMs];
  await collector.send(tap.batch([...turn.start(endMs - durationMs), ...turn.end(endMs, error)]));
  return turn;
}

export async function subAgentAwaitingApproval(collector: Collector, command: string) {
  const [parent, child] = [fakeTurn({ prompt: 'Ship the release' }), fakeTurn({ prompt: 'Publish the package' })];
  const atMs = Date.now() - 20_000;
  const inParent = { threadId: parent.threadId, turnId: parent.turnId };
  const collab = { type: 'collabAgentToolCall', childThreadIds: [child.threadId] };
  const spawn = { ...collab, id: 'spawn', role: 'delegation', toolName: 'spawnAgent' } as const;
  await collector.send(
    fakeTap().batch([
      ...parent.start(atMs),
      { type: 'item-started', atMs: atMs + 1000, ...inParent, item: spawn },
      { type: 'item-completed', atMs: atMs + 1100, ...inParent, item: spawn },
      { type: 'thread', atMs: atMs + 1100, threadId: child.threadId, parentThreadId: parent.threadId },
      // No client asks for a sub-agent's turn.
      ...child.start(atMs + 1200).filter(({ type }) => type !== 'request' && type !== 'response'),
      {
        type: 'item-started',
        atMs: atMs + 2000,
        ...inParent,
        item: { ...collab, id: 'wait', role: 'join', toolName: 'wait' },
      },
      ...child.askApproval(atMs + 3000, command),
    ]),
  );
  return { parent, child };
}

/** A running turn that has run `echo 0`, `echo 1` and so on, back to back. */
export async function turnOfCommands(collector: Collector, count: number) {
  const [tap, turn, atMs] = [fakeTap(), fakeTurn(), Date.now() - count * 10 - 1000];
  const events = turn.start(atMs);
  for (let index = 0; index < count; index++) {
    const [startMs, text, id] = [atMs + index * 10, `echo ${index}`, `command-${index}`];
    events.push(...turn.startCommand(startMs, text, id), ...turn.endCommand(startMs + 10, text, id));
  }
  while (events.length > 0) {
    const part = events.splice(0, 10_000);
    await collector.send(tap.batch(part, part.at(-1)?.atMs));
  }
  return { tap, turn };
}

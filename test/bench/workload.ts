// Seeded tap events in the shape of the recordings: a prompt, then model calls and tools, then an answer.
import { hash } from 'node:crypto';

const MODELS = ['gpt-5.5', 'gpt-5.5', 'gpt-5.4', 'gpt-5.4-mini'];
const CLIENTS = ['codex_vscode', 'symphony', 'codex-tui'];
const WORDS = 'fix add remove rename the cart total login flaky test migration parser cache retry docs build'.split(
  ' ',
);
const COMMANDS = ['npm test --', 'cat', 'rg -n TODO', 'git diff', 'cargo check -p', 'sed -n 1,200p'];

/** A turn has its own span, its request, its prompt and answer, one wait, and a model call around each tool. */
export const toolsFor = (spans) => Math.round((spans - 6) / 2);

export function workload(seed) {
  let serial = 0;
  let state = seed;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const below = (limit) => Math.floor(random() * limit);
  const pick = (list) => list[below(list.length)];
  const hex = (length) => hash('sha256', `${seed} ${serial++}`).slice(0, length);
  /** Time-ordered, as Codex's ids are. */
  const uuid = (atMs) =>
    (atMs.toString(16).padStart(12, '0') + hex(20)).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');

  /** One tap with one thread. `pace` scales how long things take: at 1, a turn lasts about half a minute. */
  function session(startedAtMs, pace = 1) {
    const info = {
      id: hex(32),
      mode: 'stdio',
      startedAtMs,
      host: `host-${below(3)}`,
      user: 'dev',
      pid: 1,
      locality: 'bench',
      bootId: 'bench',
      label: random() < 0.3 ? `JOB-${below(200)}` : undefined,
    };
    const threadId = uuid(startedAtMs);
    let [atMs, sequence, requestId, totalTokens] = [startedAtMs, 0, 0, 0];
    const after = (typicalMs) => {
      atMs += Math.ceil(pace * typicalMs * Math.exp(3 * random() - 1.8));
      return atMs;
    };
    let events = [
      { type: 'client', atMs, name: pick(CLIENTS), experimentalApi: false, optOuts: [], unseen: [] },
      {
        type: 'thread',
        atMs,
        threadId,
        cwd: `/home/dev/project-${below(20)}`,
        branch: 'main',
        model: pick(MODELS),
        provider: 'openai',
      },
    ];
    let inTurn = {};
    const add = (type, timeMs, fields) => events.push({ type, atMs: timeMs, ...inTurn, ...fields });

    function usage() {
      const input = 8000 + below(90_000);
      const last = { input, cachedInput: below(input), cacheWrite: 0, output: 20 + below(900), reasoning: below(20) };
      totalTokens += input + last.output;
      add('usage', atMs, { totalTokens, last, contextTokens: input, contextWindowTokens: 258_400 });
    }

    function startTurn() {
      inTurn = { threadId, turnId: uuid(atMs) };
      const id = String(++requestId);
      const preview = Array.from({ length: 4 + below(12) }, () => pick(WORDS)).join(' ');
      const item = { id: uuid(atMs), type: 'userMessage', role: 'input', preview };
      const trace = { traceId: hex(32), spanId: hex(16), flags: 1 };
      events.push(
        { type: 'request', atMs, id, method: 'turn/start', intent: 'prompt', threadId, preview, trace },
        { type: 'response', atMs: after(5), id, turnId: inTurn.turnId },
        { type: 'thread-status', atMs, threadId, status: 'active' },
      );
      add('turn-started', atMs);
      add('item-started', after(10), { item });
      add('item-completed', atMs, { item });
      return inTurn.turnId;
    }

    const command = () => ({
      id: `call_${hex(8)}`,
      type: 'commandExecution',
      role: 'command',
      toolName: 'exec_command',
      toolType: 'function',
      preview: `${pick(COMMANDS)} src/${pick(WORDS)}-${below(500)}.ts`,
      commandKey: hex(8),
    });
    const edit = () => ({
      id: `call_${hex(8)}`,
      type: 'fileChange',
      role: 'edit',
      toolName: 'apply_patch',
      toolType: 'function',
      preview: `src/${pick(WORDS)}.ts`,
    });

    function ask(item = command()) {
      add('item-started', after(2000), { item });
      add('ask', atMs, {
        id: String(requestId),
        method: 'item/commandExecution/requestApproval',
        kind: 'approval',
        itemId: item.id,
        preview: item.preview,
      });
      return item;
    }

    function tool(needsApproval) {
      const item = needsApproval || random() < 0.75 ? command() : edit();
      if (needsApproval) {
        ask(item);
        events.push({ type: 'answer', atMs: after(8000), id: String(requestId), outcome: 'valid', decision: 'accept' });
      } else add('item-started', after(2000), { item });
      add('item-completed', after(800), { item: { ...item, exitCode: item.role === 'command' ? 0 : undefined } });
      usage();
    }

    const message = { id: 'answer', type: 'agentMessage', role: 'message' };
    const startAnswer = () => add('item-started', after(2000), { item: message });
    const deltas = (count, timeMs = after(1000)) =>
      add('deltas', timeMs, { itemId: message.id, count, length: 5 * count, firstAtMs: timeMs });

    function turn(tools = toolsFor(20)) {
      const turnId = startTurn();
      for (let index = 0; index < tools; index++) tool(index === 1);
      startAnswer();
      deltas(40);
      add('item-completed', atMs, { item: { ...message, textLength: 200, isFinalAnswer: true } });
      usage();
      const error = random() < 0.03 ? { kind: 'serverOverloaded', message: 'The model is overloaded.' } : undefined;
      events.push({ type: 'thread-status', atMs, threadId, status: error ? 'error' : 'idle' });
      add('turn-completed', atMs, { status: error ? 'failed' : 'completed', error });
      after(20_000);
      return turnId;
    }

    /** The events since the last call, as a request body. */
    function batch(untilMs = atMs) {
      const body = JSON.stringify({ version: 1, session: info, sequence: ++sequence, atMs: untilMs, events });
      events = [];
      return body;
    }
    const close = () => events.push({ type: 'eof', atMs, side: 'client' }, { type: 'closed', atMs, exitCode: 0 });
    return { id: info.id, threadId, turn, startTurn, startAnswer, tool, ask, deltas, close, batch };
  }

  /** Each session as its list of request bodies, with sessions starting evenly over `spanMs` up to now. */
  function* sessions({ count, turnsEach, turnsPerBatch = 25, tools = toolsFor(20), spanMs = 3_600_000 }) {
    const sessionMs = turnsEach * (40_000 + 4000 * tools);
    const firstMs = Date.now() - spanMs - sessionMs;
    for (let index = 0; index < count; index++) {
      const tap = session(Math.floor(firstMs + (spanMs * index) / count));
      const bodies = [];
      for (let turn = 1; turn <= turnsEach; turn++) {
        tap.turn(tools);
        if (turn === turnsEach) tap.close();
        if (turn === turnsEach || turn % turnsPerBatch === 0) bodies.push(tap.batch());
      }
      yield bodies;
    }
  }
  return { session, sessions, hex };
}

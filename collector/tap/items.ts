import type { Item } from '../../shared/events.ts';
import { type Fields, fieldsOf, integerOf, listOf, lookUp, nameOf, namesOf, textOf } from './wire-values.ts';

type WireItem = Fields<'ThreadItem'>;
/** `preview`, `errorMessage` and `commandKey` are still raw text here. */
type Reading = Omit<Item, 'id' | 'type'>;

export function promptOf(input: unknown): string {
  return listOf(input)
    .flatMap((part) => textOf(fieldsOf<'UserInput'>(part).text) ?? [])
    .join('\n');
}

const SHELL_CALL = /^(?:\S*\/)?(?:ba|z|da)?sh -l?c (?:'([^']*)'|"([^"\\]*)"|([^\s"'\\]+))$/;

export function commandOf(command: unknown): string | undefined {
  const text = Array.isArray(command)
    ? listOf(command)
        .flatMap((word) => textOf(word) ?? [])
        .join(' ')
    : textOf(command);
  const match = text && SHELL_CALL.exec(text);
  return match ? (match[1] ?? match[2] ?? match[3]) : text;
}

function qualifiedName(scope: unknown, tool: unknown): string | undefined {
  return nameOf([nameOf(scope), nameOf(tool)].filter(Boolean).join('.'));
}

const COLLAB_ROLES: Record<string, Item['role']> = {
  spawnAgent: 'delegation',
  sendInput: 'delegation',
  resumeAgent: 'delegation',
  sendMessage: 'delegation',
  followupTask: 'delegation',
  wait: 'join',
};

const note = (): Reading => ({ role: 'note' });

export const ITEM_READERS: Record<string, (item: WireItem) => Reading> = {
  userMessage: (item) => ({ role: 'input', preview: promptOf(item.content) }),
  agentMessage: (item) => ({
    role: 'message',
    textLength: textOf(item.text)?.length ?? 0,
    isFinalAnswer: textOf(item.phase) ? item.phase === 'final_answer' : undefined,
  }),
  reasoning: () => ({ role: 'reasoning' }),
  plan: () => ({ role: 'reasoning' }),
  contextCompaction: () => ({ role: 'compaction' }),
  commandExecution: (item) => ({
    role: 'command',
    toolName: 'exec_command',
    toolType: 'function',
    preview: commandOf(item.command),
    commandKey: textOf(item.command),
    exitCode: integerOf(item.exitCode),
    isByUser: item.source === 'userShell' || undefined,
  }),
  fileChange: (item) => ({
    role: 'edit',
    toolName: 'apply_patch',
    toolType: 'function',
    preview: listOf(item.changes)
      .flatMap((change) => textOf(fieldsOf<'FileUpdateChange'>(change).path) ?? [])
      .join(', '),
  }),
  mcpToolCall: (item) => ({
    role: 'tool',
    toolName: qualifiedName(item.server, item.tool),
    toolType: 'extension',
    errorMessage: textOf(fieldsOf<'McpToolCallError'>(item.error).message),
  }),
  dynamicToolCall: (item) => ({
    role: 'tool',
    toolName: qualifiedName(item.namespace, item.tool),
    toolType: 'function',
    outcome: item.success === false ? 'failed' : undefined,
  }),
  collabAgentToolCall: (item) => {
    const role = lookUp(COLLAB_ROLES, item.tool);
    return {
      role: role ?? 'tool',
      toolName: nameOf(item.tool),
      toolType: 'function',
      childThreadIds: role && namesOf(item.receiverThreadIds),
    };
  },
  subAgentActivity: (item) =>
    item.kind === 'started' || item.kind === 'interacted'
      ? {
          role: 'delegation',
          toolName: item.kind === 'started' ? 'spawnAgent' : 'sendInput',
          toolType: 'function',
          childThreadIds: namesOf([item.agentThreadId]),
        }
      : note(),
  webSearch: (item) => ({ role: 'tool', toolName: 'web_search', toolType: 'extension', preview: textOf(item.query) }),
  imageView: (item) => ({ role: 'tool', toolName: 'view_image', toolType: 'function', preview: textOf(item.path) }),
  imageGeneration: () => ({ role: 'tool', toolName: 'image_generation', toolType: 'extension' }),
  sleep: () => ({ role: 'sleep', toolName: 'sleep', toolType: 'function' }),
  hookPrompt: note,
  functionCallOutput: note,
  enteredReviewMode: note,
  exitedReviewMode: note,
};

/** The statuses of items, hooks and automatic approval reviews that mean it did not go well. */
const OUTCOMES: Record<string, Item['outcome']> = {
  failed: 'failed',
  timedOut: 'failed',
  declined: 'declined',
  denied: 'declined',
  blocked: 'declined',
  interrupted: 'interrupted',
  aborted: 'interrupted',
  stopped: 'interrupted',
};

export function outcomeOf(status: unknown): Item['outcome'] {
  return lookUp(OUTCOMES, status);
}

export function readItem(
  wire: WireItem,
  preview: (text: string | undefined) => string | undefined,
  keyOf: (command: string) => string,
): Item | undefined {
  const id = nameOf(wire.id);
  const type = nameOf(wire.type);
  if (!id || !type) return undefined;
  const reading = (lookUp(ITEM_READERS, type) ?? note)(wire);
  return {
    id,
    type,
    ...reading,
    outcome: outcomeOf(wire.status) ?? reading.outcome,
    preview: preview(reading.preview),
    errorMessage: preview(reading.errorMessage),
    commandKey: reading.commandKey && keyOf(reading.commandKey),
  };
}

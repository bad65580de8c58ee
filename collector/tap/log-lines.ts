import type { EventOf } from '../../shared/events.ts';

type LogSignal = Pick<EventOf<'log'>, 'kind' | 'detail'>;

/** The first match wins. */
const WARNINGS: [RegExp, LogSignal['kind'], string][] = [
  [/^disconnecting slow connection/, 'slow-client', 'Codex disconnected a client that was reading too slowly'],
  [/^dropping message for disconnected connection/, 'slow-client', 'Codex dropped a message for a client that is gone'],
  [/^timed out waiting for connection RPCs to drain/, 'drain-timeout', 'Codex gave up waiting for open requests'],
  [/^dropping overload response/, 'queue-full', 'Codex dropped a request with no reply: its outbound queue was full'],
  [/^websocket control queue full/, 'queue-full', 'Codex closed a connection: its WebSocket control queue was full'],
  [/^failed to (queue|send) server notification/, 'queue-full', 'Codex could not queue a notification'],
  [/^dropping in-process (server|client) notification/, 'queue-full', 'Codex dropped a notification: a queue was full'],
  [/^dropping \w+ from unknown connection/, 'queue-full', 'Codex dropped a message from an unknown connection'],
  [/^[^"'`]*\b(receiver|consumer|stream) lagged\b/, 'queue-full', 'Codex skipped events: a reader of them lagged'],
  [/^[^"'`]*\b(outgoing|outbound|consumer) queue is full/, 'queue-full', 'Codex found an outgoing queue full'],
];

/** Warnings are short. A line that goes on for longer is quoting something. */
const HEAD_CHARS = 2000;
// biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with the escape character
const COLOUR = /\x1b\[[\d;]*m/g;
/** `span{field=value}:inner: some::target: `, which `tracing` puts before the message. */
const ORIGIN = /^(?:(?:[\w.]+(?:\{[^}]*\})?::?)+ )+/;
const TEXT_LINE = /^(?:\S+ +)?(TRACE|DEBUG|INFO|WARN|ERROR) +(.*)/;

/** For the message alone, as Codex's log database holds it. */
export function classifyLogMessage(message: string): LogSignal | null {
  const bare = message.slice(0, HEAD_CHARS).replace(ORIGIN, '');
  const warning = WARNINGS.find(([pattern]) => pattern.test(bare));
  return warning ? { kind: warning[1], detail: warning[2] } : null;
}

function withoutColour(line: string): string {
  return line.replace(COLOUR, '');
}

/** The level and message of a line on stderr, be it plain, coloured or JSON. Other output has no level. */
export function parseLogLine(line: string): { level?: string; message: string } {
  const plain = withoutColour(line.slice(0, HEAD_CHARS)).trim();
  if (!plain.startsWith('{')) {
    const [, level, message = plain] = TEXT_LINE.exec(plain) ?? [];
    return { level, message };
  }
  try {
    const { level, fields } = JSON.parse(line);
    return { level: String(level), message: String(fields.message) };
  } catch {
    return { message: '' };
  }
}

/** Lower levels, and errors about tools, can quote what an agent ran or read. */
export function classifyLogLine(line: string): LogSignal | null {
  const { level = 'WARN', message } = parseLogLine(line);
  if (level !== 'WARN' && level !== 'ERROR') return null;
  if (level === 'ERROR' && /codex_core/.test(line)) return null;
  return classifyLogMessage(message);
}

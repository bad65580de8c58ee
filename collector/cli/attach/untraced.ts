import { plural } from '../../../shared/format.ts';

const TERMINAL_UI = 'Use `turnscope watch` for status, or `turnscope proxy` with `codex --remote` for whole turns.';
const SOCKET = 'Put `turnscope proxy` between that socket and its clients.';
const ADVICE: Record<string, string> = {
  interactive: TERMINAL_UI,
  resume: TERMINAL_UI,
  fork: TERMINAL_UI,
  agents: TERMINAL_UI,
  'app-server --listen': SOCKET,
  'app-server proxy': SOCKET,
};

export function explainUntraced(subcommand: string, count: number): string {
  const what = subcommand === 'interactive' ? "Codex's terminal UI" : `\`codex ${subcommand}\``;
  const advice = ADVICE[subcommand] ?? 'Switch the client to `codex app-server`.';
  return `${what} ran ${plural(count, 'time')}, with no app-server messages on stdio to trace. ${advice}`;
}

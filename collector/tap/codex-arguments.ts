/** Options of `codex` and `codex app-server` whose value is the next argument. */
const TAKES_VALUE =
  /^(-[cimpsCa]|--(config|enable|disable|remote|remote-auth-token-env|env|image|model|local-provider|profile|sandbox|cd|add-dir|ask-for-approval|listen|startup-client-info|cloud-skills-snapshot|code-mode-host|ws-[a-z0-9-]+))$/;
const ONLY_PRINTS = /^(-h|-V|--help|--version|--print-startup-config)$/;
const APP_SERVER_TOOLS = ['daemon', 'generate-ts', 'generate-json-schema', 'help'];
const RUN_TURNS = ['exec', 'review', 'resume', 'fork', 'agents', 'mcp-server'];
const RUN_NO_TURNS =
  /^(login|logout|mcp|plugin|remote-control|completion|update|doctor|sandbox|debug|queue|archive|unarchive|delete|migrate-[a-z-]+|exec-server|features|help|apply|a|app|cloud)$/;

/** `untraced` names a launch that runs turns where no tap can see them. It is never the user's own text. */
export type Launch = { isStdioServer: boolean; untraced?: string };

export function classifyLaunch(args: string[]): Launch {
  const words: string[] = [];
  let listen = 'stdio://';
  for (let at = 0; at < args.length && args[at] !== '--'; at++) {
    const arg = args[at] as string;
    if (ONLY_PRINTS.test(arg)) return { isStdioServer: false };
    if (arg === '--listen') listen = args[at + 1] ?? '';
    if (arg.startsWith('--listen=')) listen = arg.slice('--listen='.length);
    if (TAKES_VALUE.test(arg)) at++;
    else if (!arg.startsWith('-')) words.push(arg);
  }
  const [subcommand = '', ...rest] = words;
  if (subcommand !== 'app-server') return { isStdioServer: false, untraced: untracedName(subcommand) };
  // Any other word is taken for the value of an option that is newer than this list.
  if (rest.some((word) => APP_SERVER_TOOLS.includes(word))) return { isStdioServer: false };
  if (rest.includes('proxy')) return { isStdioServer: false, untraced: 'app-server proxy' };
  return listen === 'stdio://' ? { isStdioServer: true } : { isStdioServer: false, untraced: 'app-server --listen' };
}

function untracedName(subcommand: string): string | undefined {
  if (subcommand === 'e') return 'exec';
  if (RUN_TURNS.includes(subcommand)) return subcommand;
  return RUN_NO_TURNS.test(subcommand) ? undefined : 'interactive';
}

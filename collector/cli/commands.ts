// Every command's flags and help. Each action imports its code as it runs, so that no command pays for another.
import type { Command } from 'commander';
import { TURN_SORTS } from '../../shared/api.ts';
import { LIMITS } from '../../shared/limits.ts';
import { TURN_STATUSES } from '../../shared/model.ts';

const JSON_HELP = 'print JSON, for scripts';
const WHEN_HELP = 'an age such as 2h or 30d, or a local date such as 2026-03-31 or 2026-03-31T14:00';
const SOCKET_HELP = "the app-server: ws://HOST:PORT, unix://PATH, or unix:// for Codex's daemon";
const WATCH_SIDE_EFFECT = `
Side effect: Codex names its latest client in the User-Agent that it sends to the
model provider, so that reads "turnscope" until another client connects. Its first
client becomes the originator; watch gives a new daemon's own client 3s to be first.`;

export function addCommands(program: Command): void {
  const command = (usage: string, description: string, ...examples: string[]): Command =>
    program
      .command(usage)
      .description(description)
      .addHelpText('after', ['\nExamples:', ...examples.map((example) => `  turnscope ${example}`)].join('\n'));

  program.commandsGroup('Collect:');

  command('serve', 'run the collector and its dashboard', 'serve', 'serve --port 0 --stall-after 2m')
    .option('--port <number>', 'the port to listen on, or 0 for a free one (default: 7420)')
    .option('--host <address>', 'the address to listen on (default: loopback only)')
    .option('--stall-after <duration>', 'one delay for every diagnosis and signal, such as 90s')
    .option('--notify-url <url>', 'a webhook to tell when a turn needs a person or is stuck')
    .option('--notify-after <duration>', 'how long that must last before the webhook is told')
    .action(async (flags) => (await import('./serve.ts')).serve(flags));

  command('wrap', 'run an app-server behind a tap', 'wrap -- codex app-server')
    .usage('-- <command...>')
    .argument('<command...>', 'the app-server and its arguments, which are passed on unchanged')
    .passThroughOptions()
    .action(async (words) => (await import('./wrap.ts')).wrap(words));

  command('run', 'run any client, and trace the codex that it finds on PATH', 'run -- node evals.js')
    .usage('-- <command...>')
    .argument('<command...>', 'the client and its arguments, which are passed on unchanged')
    .passThroughOptions()
    .action(async (words) => (await import('./run.ts')).run(words));

  command(
    'proxy',
    'tap the clients of an app-server that listens on a socket',
    'proxy',
    'proxy --to ws://127.0.0.1:4500',
  )
    .option('--to <address>', SOCKET_HELP, 'unix://')
    .option(
      '--listen <address>',
      'where clients connect (default: proxy.sock in the state folder, or ws://127.0.0.1:7425 for a ws:// server)',
    )
    .action(async (flags) => (await import('./proxy.ts')).proxy(flags));

  command('watch', "show which threads of Codex's daemon are active or waiting", 'watch')
    .option('--to <address>', SOCKET_HELP, 'unix://')
    .addHelpText('after', WATCH_SIDE_EFFECT)
    .action(async (flags) => (await import('./watch.ts')).watch(flags));

  command(
    'service',
    'print a systemd unit or launchd file that keeps the collector running',
    'service > ~/.config/systemd/user/turnscope.service',
  )
    .option('--watch', 'print the one for `turnscope watch` instead')
    .action(async (flags) => (await import('./service.ts')).service(flags));

  command('doctor', "check the set-up, say what to fix, and print each client's setting", 'doctor').action(async () =>
    (await import('./doctor.ts')).doctor(),
  );

  command('stop', 'stop the collector', 'stop').action(async () => (await import('./stop.ts')).stop());

  program.commandsGroup('Look:');

  command('demo', 'play sample sessions in a throwaway collector', 'demo', 'demo --port 7421 --export')
    .option('--port <number>', 'the port to listen on, or 0 for a free one', '0')
    .option('--export', 'send the samples to the backend in your OTEL_* settings')
    .action(async (flags) => (await import('./demo.ts')).demo(flags));

  command('open', 'open the dashboard in a browser, signed in', 'open', 'open --print')
    .option('--print', 'only print the sign-in link')
    .action(async (flags) => (await import('./open.ts')).open(flags));

  command('status', 'show who needs you now, then what is running', 'status --watch', 'status --check || echo trouble')
    .option('--watch', 'keep it up to date until Ctrl-C')
    .option('--check', 'exit 1 when something is stuck, and 2 when no collector answers')
    .option('--json', JSON_HELP)
    .action(async (flags) => (await import('./status.ts')).status(flags));

  command('why', 'explain a turn: cause, evidence and where its time went', 'why', 'why 01a2d9bb-2b82')
    .argument('[turn]', 'a turn, trace or thread id, the start of one, or a link (default: the worst case now)')
    .option('--all', 'show every span, not only the latest')
    .option('--json', JSON_HELP)
    .action(async (turn, flags) => (await import('./why.ts')).why(turn, flags));

  command('turns', 'list turns, newest first', 'turns --status failed --since 2h', 'turns --sort cost --limit 10')
    .option('--search <words>', 'in a prompt, command, name or error; or the start of an id')
    .option('--status <status>', TURN_STATUSES.join(', '))
    .option('--diagnosis <code>', 'has it now or had it once, such as awaiting-approval')
    .option('--project <name>', 'only this project')
    .option('--model <name>', 'only this model')
    .option('--client <name>', 'only this client')
    .option('--host <name>', 'only this host')
    .option('--label <label>', 'only sessions with this TURNSCOPE_LABEL')
    .option('--thread <id>', 'only this thread')
    .option('--session <id>', 'only this session')
    .option('--since <when>', `started then or later: ${WHEN_HELP}`)
    .option('--before <when>', 'started before then')
    .option('--min-duration <duration>', 'took at least this long, such as 90s or 5m')
    .option('--max-duration <duration>', 'took at most this long')
    .option('--sort <figure>', `largest first: ${TURN_SORTS.join(', ')}`)
    .option('--reverse', 'smallest or oldest first')
    .option('--limit <count>', 'the most to list', '50')
    .option('--json', JSON_HELP)
    .action(async (flags) => (await import('./turns.ts')).turns(flags));

  command('signals', 'list signs of overload or lost messages, latest first', 'signals', 'signals --json')
    .option('--limit <count>', 'the most to list', `${LIMITS.pageRows}`)
    .option('--json', JSON_HELP)
    .action(async (flags) => (await import('./signals.ts')).signals(flags));

  program.helpCommand('help [command]', "show a command's options and examples");

  program.commandsGroup('Tidy up:');

  command('dismiss', 'hide a diagnosis until it changes', 'dismiss 01a2d9bb-2b82', 'dismiss 01a2d9bb-2b82 --for 30m')
    .argument('<id>', 'an id that `turnscope status` shows')
    .option('--for <duration>', 'show it again after this long; 0 shows it again now')
    .action(async (id, flags) => (await import('./dismiss.ts')).dismiss(id, flags));

  command(
    'forget',
    'delete a thread, or all turns before a date, for good',
    'forget --before 30d',
    'forget 01a2d9bb-2b72-7ed0-8839-c34f45e1267a',
  )
    .argument('[thread]', 'a whole thread id, as `turnscope why` shows it')
    .option('--before <when>', WHEN_HELP)
    .action(async (thread, flags) => (await import('./forget.ts')).forget(thread, flags));
}

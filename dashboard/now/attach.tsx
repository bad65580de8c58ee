import type { VNode } from 'preact';
import type { Health } from '../../shared/api.ts';
import { plural } from '../../shared/format.ts';
import { CopyButton } from '../ui/buttons.tsx';
import { Callout } from '../ui/diagnosis.tsx';

const WAYS: [when: string, line: string][] = [
  ['If you start the app-server yourself', 'turnscope wrap -- codex app-server'],
  ['In an editor or SDK, set the Codex path (turnscope doctor prints it in full) to', 'turnscope-codex'],
  ['For a client that finds codex on PATH', 'turnscope run -- COMMAND'],
  ['For plain codex in a terminal, status only', 'turnscope watch'],
];

export function Attach({ health }: { health: Health }): VNode {
  return (
    <section class="attach card" aria-label="Attach a client">
      <h2>No live sessions</h2>
      <p class="muted">Attach a Codex client, and its turns appear here as they happen.</p>
      <dl>
        {WAYS.map(([when, line]) => (
          <div key={line}>
            <dt class="faint">{when}</dt>
            <dd class="quote copyable">
              <code>{line}</code>
              <CopyButton text={line} />
            </dd>
          </div>
        ))}
      </dl>
      {health.untracedLaunches.length > 0 && (
        <Callout tone="plain">
          <strong>Codex ran, with nothing to trace</strong>
          <ul>
            {health.untracedLaunches.map(({ subcommand, count }) => (
              <li key={subcommand}>
                <code>{subcommand === 'interactive' ? 'codex' : `codex ${subcommand}`}</code>, {plural(count, 'time')}
              </li>
            ))}
          </ul>
          <p class="muted">
            Only <code>codex app-server</code> has messages to trace. Switch the client to it, or for the terminal UI
            use <code>turnscope watch</code> or <code>turnscope proxy</code>.
          </p>
        </Callout>
      )}
    </section>
  );
}

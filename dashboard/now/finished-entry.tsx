import type { VNode } from 'preact';
import { formatDuration } from '../../shared/format.ts';
import type { Turn } from '../../shared/model.ts';
import { pathOf } from '../api/paths.ts';
import { markSeen } from '../api/request.ts';
import { Button, ResumeButton } from '../ui/buttons.tsx';
import { Dotted } from '../ui/layout.tsx';
import { Age, StatusLabel } from '../ui/status.tsx';
import { attempt } from '../ui/toast.tsx';
import { clientName, turnName } from '../ui/words.ts';

export function FinishedEntry({ turn, isGone }: { turn: Turn; isGone: boolean }): VNode {
  return (
    <li class="entry finished linked-row" data-gone={isGone}>
      <div class="entry-state">
        <StatusLabel turn={turn} />
      </div>
      <div class="entry-title">
        <a class="clip" href={pathOf('turn', turn.id)} data-row>
          {turn.threadName ?? turnName(turn)}
        </a>
        <span class="clip faint">
          {turn.error ? (turn.error.message ?? turn.error.kind) : `took ${formatDuration(turn.durationMs)}`}
        </span>
      </div>
      <div class="entry-place">
        <Dotted parts={[turn.project, clientName(turn), turn.label, turn.host]} />
      </div>
      <div class="actions">
        <span class="faint">
          <Age sinceMs={turn.endedAtMs ?? turn.startedAtMs} /> ago
        </span>
        <Button icon="check" label="Mark seen" onClick={() => attempt(markSeen({ turnIds: [turn.id] }))} />
        <ResumeButton threadId={turn.threadId} />
      </div>
    </li>
  );
}

import type { VNode } from 'preact';
import type { Signal } from '../../shared/model.ts';
import { useTitle } from '../live/title.ts';
import { useLive } from '../live/use-live.ts';
import { Empty, Loaded, PageHead } from '../ui/layout.tsx';
import { SignalTable } from './signal-table.tsx';

export function SignalsView(): VNode {
  const latest = useLive<Signal[]>('/api/signals?limit=200', { isChangedBy: ({ sessions }) => sessions.length > 0 });
  useTitle('Signals');
  return (
    <>
      <PageHead title="Signals">
        The latest signs of overload or loss. Reported: Codex or the tap said so. Inferred: worked out from the wire.
      </PageHead>
      <Loaded live={latest}>
        {(signals) =>
          signals.length > 0 ? (
            <SignalTable signals={signals} />
          ) : (
            <div class="card">
              <Empty title="No signals">Codex numbers no messages, so this cannot prove that none was dropped.</Empty>
            </div>
          )
        }
      </Loaded>
    </>
  );
}

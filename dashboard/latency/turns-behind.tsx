import type { VNode } from 'preact';
import { withQuery } from '../api/paths.ts';
import { TurnTable } from '../history/turn-table.tsx';
import { useTurnPage } from '../history/use-turn-page.ts';
import { Button } from '../ui/buttons.tsx';
import { Empty, Loaded, Section } from '../ui/layout.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { formatMoment } from '../ui/words.ts';
import { type Panel, turnsBehind } from './panels.ts';

type Props = { panel: Panel; fromMs: number; toMs: number; onClose: () => void };

export function TurnsBehind({ panel, fromMs, toMs, onClose }: Props): VNode {
  const query = turnsBehind(panel, fromMs, toMs);
  const page = useTurnPage(JSON.stringify(query), () => query);
  useKeys({ Escape: onClose });
  const which = panel.isByOverlap ? 'Ended turns that were running' : 'Turns that ended';
  return (
    <aside class="turns-behind" aria-label="Turns behind this point">
      <Section
        title={`${which} between ${formatMoment(fromMs)} and ${formatMoment(toMs)}`}
        actions={
          <>
            <a class="button" href={withQuery('/history', query)}>
              Open in History
            </a>
            <Button icon="close" label="Close the list" onClick={onClose} />
          </>
        }
      >
        <Loaded live={page}>
          {({ turns }) => (turns.length > 0 ? <TurnTable turns={turns} /> : <Empty title="None" />)}
        </Loaded>
      </Section>
    </aside>
  );
}

import type { VNode } from 'preact';
import type { Attention } from '../../shared/attention.ts';
import type { Turn } from '../../shared/model.ts';
import { pathOf } from '../api/paths.ts';
import { board } from '../live/store.ts';
import { ResumeButton } from '../ui/buttons.tsx';
import { MuteButtons } from '../ui/diagnosis.tsx';
import { Icon } from '../ui/icon.tsx';
import { Dotted } from '../ui/layout.tsx';
import { Age, DiagnosisLabel, NoContactTag, SampleTag, Tag } from '../ui/status.tsx';
import { LEVEL_TONES } from '../ui/tones.ts';
import { clientName, threadName, turnName } from '../ui/words.ts';
import { heldUpBy } from './entries.ts';

function nameOf(entry: Attention): string {
  if (entry.subject === 'turn') return entry.of.threadName ?? turnName(entry.of);
  return entry.subject === 'thread' ? threadName(entry.of) : `Session of ${clientName(entry.of)}`;
}

function Parent({ turn }: { turn: Turn }): VNode | null {
  const turns = board.value?.turns;
  if (!turn.parentTurnId || !turns) return null;
  const heldUp = heldUpBy(turn, turns);
  const parent = heldUp ?? turns.get(turn.parentTurnId);
  return (
    <span class="entry-parent">
      <Icon name="child" />
      <span class="clip">
        {heldUp ? 'Sub-agent, holding up ' : 'Sub-agent of '}
        <a class="link" href={pathOf('turn', parent?.id ?? turn.parentTurnId)}>
          {parent ? (parent.threadName ?? turnName(parent)) : 'an earlier turn'}
        </a>
      </span>
    </span>
  );
}

function SessionContact({ sessionId }: { sessionId: string }): VNode {
  return <NoContactTag session={board.value?.sessions.get(sessionId)} />;
}

export function AttentionEntry({ entry, isGone }: { entry: Attention; isGone: boolean }): VNode {
  const { subject, id, diagnosis, of } = entry;
  const place = entry.subject === 'session' ? null : entry.of;
  const threadId = entry.subject === 'turn' ? entry.of.threadId : place?.id;
  // The command or question says it all; anything else needs its cause spelt out.
  const isPlainAsk = diagnosis.level === 'needs-you' && diagnosis.quote;
  return (
    <li class="entry attention linked-row" data-tone={LEVEL_TONES[diagnosis.level]} data-gone={isGone}>
      <div class="entry-state">
        <DiagnosisLabel diagnosis={diagnosis} />
        <Age sinceMs={diagnosis.sinceMs} />
      </div>
      <div class="entry-body">
        <div class="entry-title">
          <a class="clip" href={pathOf(subject, id)} data-row>
            {nameOf(entry)}
          </a>
          {entry.subject === 'thread' && entry.of.isStatusOnly && <Tag>Status only</Tag>}
          <SessionContact sessionId={place?.sessionId ?? id} />
          <SampleTag of={of} />
        </div>
        {entry.subject === 'turn' && <Parent turn={entry.of} />}
        {!isPlainAsk && <p class="muted">{diagnosis.cause}</p>}
        {diagnosis.quote && <code class="quote">{diagnosis.quote}</code>}
      </div>
      <div class="entry-place">
        <Dotted parts={[place?.project, place?.branch]} />
        <Dotted parts={[clientName(of), of.label, of.host]} />
      </div>
      <div class="actions">
        <MuteButtons subject={subject} id={id} diagnosis={diagnosis} />
        {threadId && <ResumeButton threadId={threadId} />}
      </div>
    </li>
  );
}

import type { VNode } from 'preact';
import { contextUse, rateLimitUse } from '../../shared/headroom.ts';
import type { Session, Thread, Turn } from '../../shared/model.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { pathOf } from '../api/paths.ts';
import { coarseNowMs } from '../live/clock.ts';
import { ResumeButton } from '../ui/buttons.tsx';
import { Icon } from '../ui/icon.tsx';
import { Dotted } from '../ui/layout.tsx';
import { Age, NoContactTag, SampleTag, Tag } from '../ui/status.tsx';
import { Strip } from '../ui/strip.tsx';
import { capitalised, clientName, DIAGNOSIS_NAMES, sentenceCase, threadName } from '../ui/words.ts';
import type { SessionRow } from './session-rows.ts';

function SessionWarnings({ session }: { session: Session }): VNode {
  return (
    <>
      <NoContactTag session={session} />
      <SampleTag of={session} />
      {session.rateLimits.map((limit) => {
        const use = rateLimitUse(limit, coarseNowMs.value);
        return (
          use?.isNearEnd && (
            <Tag key={limit.name} tone="error" hint={`The ${limit.name} rate limit is nearly used up`}>
              Rate limit {Math.floor(use.percent)}%
            </Tag>
          )
        );
      })}
      {session.signals.map(({ kind, evidence, count, detail }) => (
        <Tag key={kind + evidence} tone="error" hint={detail}>
          {sentenceCase(kind)} ×{count}, {evidence}
        </Tag>
      ))}
    </>
  );
}

function Activity({ thread, turn }: { thread: Thread; turn?: Turn }): VNode {
  const { diagnosis, status, statusSinceMs } = thread;
  const { part, label, sinceMs, preview } = turn?.activity ?? {
    part: diagnosis ? 'waiting' : status === 'error' ? 'error' : 'other',
    label: diagnosis ? DIAGNOSIS_NAMES[diagnosis.code] : status,
    sinceMs: diagnosis?.sinceMs ?? statusSinceMs,
  };
  return (
    <div class="session-activity" data-idle={!turn && status !== 'active'}>
      <span class="line">
        <span class="swatch" data-part={part} />
        <span class="clip">{capitalised(label)}</span>
        <Age sinceMs={sinceMs} />
      </span>
      {preview && <code class="clip faint">{preview}</code>}
    </div>
  );
}

function Progress({ turn }: { turn: Turn }): VNode {
  return (
    <div class="session-progress">
      <Strip turn={turnAt(turn, coarseNowMs.value)} />
      <span class="number">
        <Age sinceMs={turn.startedAtMs} />
      </span>
    </div>
  );
}

type Props = Omit<SessionRow, 'key'> & { isGone: boolean; topPx: number };

export function SessionRowView({
  session,
  thread,
  turn,
  isSubAgent,
  isFirstOfSession,
  idleCount,
  isGone,
  topPx,
}: Props): VNode {
  const context = thread && contextUse(thread);
  const sessionPath = pathOf('session', session.id);
  return (
    <li class="session-row linked-row" data-first={isFirstOfSession} data-gone={isGone} style={{ top: `${topPx}px` }}>
      <div class="session-who">
        <a class="clip" href={sessionPath}>
          {clientName(session)} {idleCount > 0 && <span class="faint">+{idleCount} idle</span>}
        </a>
        <Dotted parts={[session.label, session.host]} />
      </div>
      <div class="session-what">
        <span class="line">
          {isSubAgent && <Icon name="child" />}
          <a
            class="clip"
            data-row
            href={turn ? pathOf('turn', turn.id) : thread ? pathOf('thread', thread.id) : sessionPath}
          >
            {thread ? threadName(thread, turn) : <span class="faint">No open thread</span>}
          </a>
        </span>
        <span class="line">
          <Dotted parts={[isSubAgent && 'Sub-agent', thread?.project, thread?.branch, thread?.model]} />
          {thread?.isStatusOnly && <Tag hint="Seen through turnscope watch, which gets no turns">Status only</Tag>}
          {context?.isNearEnd && (
            <Tag tone="error" hint="Its context window is nearly full">
              Context {context.percent}%
            </Tag>
          )}
          {isFirstOfSession && <SessionWarnings session={session} />}
        </span>
      </div>
      {thread && <Activity thread={thread} turn={turn} />}
      {turn && <Progress turn={turn} />}
      {thread && !thread.isEphemeral && <ResumeButton threadId={thread.id} />}
    </li>
  );
}

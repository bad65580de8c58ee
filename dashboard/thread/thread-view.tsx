import type { VNode } from 'preact';
import type { ThreadDetail } from '../../shared/api.ts';
import { formatCount } from '../../shared/format.ts';
import { contextUse } from '../../shared/headroom.ts';
import { pathOf, withQuery } from '../api/paths.ts';
import { TurnTable } from '../history/turn-table.tsx';
import { useTurnPage } from '../history/use-turn-page.ts';
import { useTitle } from '../live/title.ts';
import { useLive } from '../live/use-live.ts';
import { CopyableId, ResumeButton } from '../ui/buttons.tsx';
import { DiagnosisCallout } from '../ui/diagnosis.tsx';
import { Icon } from '../ui/icon.tsx';
import { Dotted, Empty, Fact, Loaded, PageHead, Section } from '../ui/layout.tsx';
import { Pager } from '../ui/pager.tsx';
import { SpendFigures } from '../ui/spend.tsx';
import { Meter, SampleTag, Tag } from '../ui/status.tsx';
import { useQuery } from '../ui/use-query.ts';
import { capitalised, clientName, formatMoment, formatWhole, shortId, threadName, UNKNOWN } from '../ui/words.ts';
import { ThreadTable } from './thread-table.tsx';

function Turns({ threadId }: { threadId: string }): VNode {
  const [{ cursor }] = useQuery();
  const page = useTurnPage(cursor ?? '', () => ({ threadId, order: 'asc', cursor }));
  return (
    <Section
      title="Turns, in order"
      actions={
        <a class="button" href={withQuery('/history', { threadId })}>
          Open in History
        </a>
      }
    >
      <Loaded live={page}>
        {({ turns, next }) => (
          <>
            {turns.length > 0 ? <TurnTable turns={turns} /> : <Empty title="No turns seen" />}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

function ThreadBody({ thread, subAgents, withSubAgents }: ThreadDetail): VNode {
  const use = contextUse(thread);
  useTitle(threadName(thread));
  return (
    <>
      <PageHead
        title={threadName(thread)}
        trail={
          <>
            <a href={pathOf('session', thread.sessionId)}>{clientName(thread)}</a>
            <Icon name="right" />
            Thread
          </>
        }
        actions={!thread.isEphemeral && <ResumeButton threadId={thread.id}>Copy resume</ResumeButton>}
      >
        <Dotted
          parts={[
            `${capitalised(thread.status)} since ${formatMoment(thread.statusSinceMs)}`,
            thread.project,
            thread.branch,
            thread.label,
            thread.host,
          ]}
        />
        {thread.isStatusOnly && <Tag>Status only</Tag>}
        {thread.isEphemeral && <Tag hint="No text is kept of an ephemeral thread">Ephemeral</Tag>}
        {thread.isInternal && <Tag>Codex's housekeeping</Tag>}
        <SampleTag of={thread} />
      </PageHead>
      {thread.diagnosis && <DiagnosisCallout subject="thread" id={thread.id} diagnosis={thread.diagnosis} />}
      <div class="card overview">
        <dl class="figures">
          <Fact name="Turns">{thread.isStatusOnly ? UNKNOWN : formatWhole(thread.turnCount)}</Fact>
          <SpendFigures own={thread} withSubAgents={subAgents.length > 0 ? withSubAgents : null} />
          <Fact name="Context window">
            {use ? <Meter use={use} /> : UNKNOWN}
            {thread.context && (
              <small>
                {formatCount(thread.context.usedTokens)} of {formatCount(thread.context.windowTokens)} tokens
              </small>
            )}
          </Fact>
        </dl>
        <dl class="facts">
          <Fact name="Model">{thread.model && <Dotted parts={[thread.model, thread.provider]} />}</Fact>
          <Fact name="Folder">{thread.cwd && <code>{thread.cwd}</code>}</Fact>
          <Fact name="Sub-agent of">
            {thread.parentThreadId && (
              <a class="link" href={pathOf('thread', thread.parentThreadId)}>
                Thread {shortId(thread.parentThreadId)}
              </a>
            )}
          </Fact>
          <Fact name="Thread id">
            <CopyableId id={thread.id} name="thread id" />
          </Fact>
        </dl>
      </div>
      {thread.isStatusOnly ? (
        <Empty title="Only its status is known">
          <code>turnscope watch</code> gets no turns. Attach the client through <code>turnscope proxy</code> to see
          them.
        </Empty>
      ) : (
        <Turns threadId={thread.id} />
      )}
      {subAgents.length > 0 && <ThreadTable title="Sub-agents" threads={subAgents} />}
    </>
  );
}

export function ThreadView({ id }: { id: string }): VNode {
  const detail = useLive<ThreadDetail>(`/api${pathOf('thread', id)}`, {
    isChangedBy({ threads }, { subAgents }) {
      const family = new Set<string | null>([id, ...subAgents.map((subAgent) => subAgent.id)]);
      return threads.some((thread) => family.has(thread.id) || family.has(thread.parentThreadId));
    },
  });
  return <Loaded live={detail}>{(data) => <ThreadBody {...data} />}</Loaded>;
}

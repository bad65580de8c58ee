import './turn.css';
import { useComputed } from '@preact/signals';
import type { VNode } from 'preact';
import { useEffect, useMemo } from 'preact/hooks';
import type { TurnTrack } from '../../shared/api.ts';
import type { Turn } from '../../shared/model.ts';
import { pathOf } from '../api/paths.ts';
import { markSeen } from '../api/request.ts';
import { board, health } from '../live/store.ts';
import { useTitle } from '../live/title.ts';
import { CopyButton, ResumeButton } from '../ui/buttons.tsx';
import { Callout, DiagnosisCallout } from '../ui/diagnosis.tsx';
import { Icon } from '../ui/icon.tsx';
import { Dotted, Loaded, PageHead } from '../ui/layout.tsx';
import { traceUrl } from '../ui/outside-links.ts';
import { NoContactTag, SampleTag, StatusLabel } from '../ui/status.tsx';
import { attempt } from '../ui/toast.tsx';
import { clientName, formatMoment, shortId, turnName } from '../ui/words.ts';
import { buildRows } from './rows.ts';
import { Summary } from './summary.tsx';
import { useTurnDetail } from './use-turn-detail.ts';
import { Waterfall } from './waterfall.tsx';

function Head({ turn }: { turn: Turn }): VNode {
  const session = useComputed(() => board.value?.sessions.get(turn.sessionId)).value;
  const backendUrl = traceUrl(health.value?.traceUrlTemplate, turn.traceId);
  return (
    <PageHead
      title={turnName(turn)}
      trail={
        <>
          <a class="clip" href={pathOf('session', turn.sessionId)}>
            {clientName(turn)}
          </a>
          <Icon name="right" />
          <a class="clip" href={pathOf('thread', turn.threadId)}>
            {turn.threadName ?? `Thread ${shortId(turn.threadId)}`}
          </a>
        </>
      }
      actions={
        <>
          <ResumeButton threadId={turn.threadId}>Copy resume</ResumeButton>
          <CopyButton text={turn.traceId}>Copy trace id</CopyButton>
          {backendUrl && (
            <a class="button" href={backendUrl} target="_blank" rel="noreferrer">
              <Icon name="external" />
              Open trace
            </a>
          )}
        </>
      }
    >
      <StatusLabel turn={turn} />
      <Dotted parts={[formatMoment(turn.startedAtMs), turn.project, turn.branch, turn.model, turn.label, turn.host]} />
      {turn.parentTurnId && (
        <a class="link" href={pathOf('turn', turn.parentTurnId)}>
          Sub-agent: open its parent turn
        </a>
      )}
      <NoContactTag session={session} />
      <SampleTag of={turn} />
    </PageHead>
  );
}

function useMarkSeen({ id, status, isSeen }: Turn): void {
  const isUnseen = status !== 'running' && !isSeen;
  useEffect(() => {
    if (!isUnseen) return;
    // A tab opened in the background has not been looked at yet.
    const markIfShown = (): unknown => document.hidden || attempt(markSeen({ turnIds: [id] }));
    markIfShown();
    document.addEventListener('visibilitychange', markIfShown);
    return () => document.removeEventListener('visibilitychange', markIfShown);
  }, [id, isUnseen]);
}

function TurnBody({ turn, tracks }: { turn: Turn; tracks: TurnTrack[] }): VNode {
  const rows = useMemo(() => buildRows(tracks), [tracks]);
  useTitle(turnName(turn));
  useMarkSeen(turn);
  return (
    <>
      <Head turn={turn} />
      {turn.diagnosis && <DiagnosisCallout subject="turn" id={turn.id} diagnosis={turn.diagnosis} />}
      {turn.error && (
        <Callout tone="error">
          <p>
            <strong>Codex reported an error</strong> <code class="muted">{turn.error.kind}</code>
          </p>
          {turn.error.message && <code class="quote">{turn.error.message}</code>}
        </Callout>
      )}
      {turn.notes.length > 0 && (
        <Callout tone="plain">
          {turn.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Callout>
      )}
      <Summary turn={turn} tracks={tracks} />
      <Waterfall rows={rows} />
    </>
  );
}

export function TurnView({ id }: { id: string }): VNode {
  return (
    <Loaded live={useTurnDetail(id)}>
      {({ tracks }) => tracks[0] && <TurnBody turn={tracks[0].turn} tracks={tracks} />}
    </Loaded>
  );
}

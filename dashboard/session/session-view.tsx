import type { VNode } from 'preact';
import type { SessionDetail } from '../../shared/api.ts';
import { rateLimitUse } from '../../shared/headroom.ts';
import type { RateLimit, Session, SessionEnding } from '../../shared/model.ts';
import { pathOf, withQuery } from '../api/paths.ts';
import { coarseNowMs } from '../live/clock.ts';
import { useTitle } from '../live/title.ts';
import { useLive } from '../live/use-live.ts';
import { SignalTable } from '../signals/signal-table.tsx';
import { ThreadTable } from '../thread/thread-table.tsx';
import { CopyableId } from '../ui/buttons.tsx';
import { DiagnosisCallout } from '../ui/diagnosis.tsx';
import { formatOffset } from '../ui/duration-axis.ts';
import { Dotted, Fact, Loaded, PageHead, Section } from '../ui/layout.tsx';
import { Meter, NoContactTag, SampleTag } from '../ui/status.tsx';
import { capitalised, clientName, formatMoment, UNKNOWN } from '../ui/words.ts';
import { concernsSession, RequestLog } from './request-log.tsx';

const MODE_NAMES: Record<Session['mode'], string> = { stdio: 'stdio', socket: 'Socket', watch: 'Watch, status only' };
const CLOSER_NAMES: Record<SessionEnding['closedBy'], string> = {
  client: 'The client closed first',
  server: 'The server closed first',
  tap: 'The tap went away without a word',
};

function endingText({ closedBy, exitCode, signal }: SessionEnding): string {
  const how = signal ? `signal ${signal}` : exitCode === undefined ? '' : `exit code ${exitCode}`;
  return how ? `${CLOSER_NAMES[closedBy]}; ${how}` : CLOSER_NAMES[closedBy];
}

function RateLimitFigure({ limit }: { limit: RateLimit }): VNode {
  const use = rateLimitUse(limit, coarseNowMs.value);
  const { name, windowMinutes, resetsAtMs } = limit;
  return (
    <Fact name={`${capitalised(name)} rate limit`}>
      {use ? <Meter use={use} /> : UNKNOWN}
      <small>
        <Dotted
          parts={[
            windowMinutes ? `${formatOffset(windowMinutes * 60_000)} window` : '',
            resetsAtMs ? `${use ? 'resets' : 'was reset'} ${formatMoment(resetsAtMs)}` : '',
          ]}
        />
      </small>
    </Fact>
  );
}

function SessionBody({ session, threads, openRequests }: SessionDetail): VNode {
  const { id, ending, endedAtMs } = session;
  const ownThreads = threads.filter((thread) => !thread.isInternal);
  useTitle(clientName(session));
  return (
    <>
      <PageHead
        trail="Session"
        title={clientName(session)}
        actions={
          <a class="button" href={withQuery('/history', { sessionId: id })}>
            Its turns in History
          </a>
        }
      >
        <Dotted
          parts={[
            endedAtMs === null
              ? `Live since ${formatMoment(session.startedAtMs)}`
              : `${formatMoment(session.startedAtMs)} to ${formatMoment(endedAtMs)}`,
            session.label,
            `${session.user}@${session.host}`,
          ]}
        />
        <NoContactTag session={session} />
        <SampleTag of={session} />
      </PageHead>
      {session.diagnosis && <DiagnosisCallout subject="session" id={id} diagnosis={session.diagnosis} />}
      <div class="card overview">
        <dl class="figures">
          <Fact name="Codex version">{session.codexVersion ?? UNKNOWN}</Fact>
          <Fact name="Open requests">{session.openRequestCount}</Fact>
          <Fact name="Rate limits">
            {session.rateLimits.length === 0 && (
              <>
                {UNKNOWN}
                <small>Codex reported none</small>
              </>
            )}
          </Fact>
          {session.rateLimits.map((limit) => (
            <RateLimitFigure key={limit.name} limit={limit} />
          ))}
        </dl>
        <dl class="facts">
          <Fact name="Client version">{session.clientVersion}</Fact>
          <Fact name="Connection">
            <Dotted parts={[MODE_NAMES[session.mode], `experimental API ${session.experimentalApi ? 'on' : 'off'}`]} />
          </Fact>
          <Fact name="Opt-outs">{session.optOuts.join(', ') || 'None'}</Fact>
          <Fact name="Not understood" hint="Notifications that this version of turnscope does not know">
            {session.unknownNotifications.map(([method, count]) => `${method} ×${count}`).join(', ')}
          </Fact>
          <Fact name="Ending">{ending && endingText(ending)}</Fact>
          <Fact name="Last stderr">{ending?.stderr && <code class="quote">{ending.stderr}</code>}</Fact>
          <Fact name="Session id">
            <CopyableId id={id} name="session id" />
          </Fact>
        </dl>
      </div>
      {session.signals.length > 0 && (
        <Section title="Signals">
          <SignalTable signals={session.signals} />
        </Section>
      )}
      {ownThreads.length > 0 && <ThreadTable title="Latest threads" threads={ownThreads} />}
      <RequestLog sessionId={id} openRequests={openRequests} />
    </>
  );
}

export function SessionView({ id }: { id: string }): VNode {
  const detail = useLive<SessionDetail>(`/api${pathOf('session', id)}`, { isChangedBy: concernsSession(id) });
  return <Loaded live={detail}>{(data) => <SessionBody {...data} />}</Loaded>;
}

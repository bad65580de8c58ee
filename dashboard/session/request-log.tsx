import type { VNode } from 'preact';
import type { BoardUpdate, RpcPage } from '../../shared/api.ts';
import { formatDuration } from '../../shared/format.ts';
import type { Rpc } from '../../shared/model.ts';
import { pathOf, withQuery } from '../api/paths.ts';
import { useLive } from '../live/use-live.ts';
import { CopyableId } from '../ui/buttons.tsx';
import { Empty, Loaded, Section } from '../ui/layout.tsx';
import { Pager } from '../ui/pager.tsx';
import { Age, Tag } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { useQuery } from '../ui/use-query.ts';
import { formatMoment, shortId } from '../ui/words.ts';

export const concernsSession =
  (id: string) =>
  ({ sessions, threads }: BoardUpdate): boolean =>
    sessions.some((session) => session.id === id) || threads.some((thread) => thread.sessionId === id);

function Result({ request: { endMs, outcome, errorType, errorMessage } }: { request: Rpc }): VNode {
  if (endMs === undefined) return <Tag>No reply yet</Tag>;
  if (!outcome) return <span class="faint">OK</span>;
  return (
    <>
      <Tag tone="error">{outcome === 'unfinished' ? 'Never answered' : `Error ${errorType ?? ''}`}</Tag> {errorMessage}
    </>
  );
}

function RequestRow({ request }: { request: Rpc }): VNode {
  const { name, requestId, startMs, endMs, threadId, traceId } = request;
  return (
    <tr>
      <td class="muted">
        <time>{formatMoment(startMs)}</time>
      </td>
      <td>
        <code>{name}</code>
      </td>
      <td class="number">{endMs === undefined ? <Age sinceMs={startMs} /> : formatDuration(endMs - startMs)}</td>
      <td class="wide">
        <Result request={request} />
      </td>
      <td class="faint minor">
        <code>{requestId}</code>
      </td>
      <td class="faint minor">
        {threadId && (
          <a class="link" href={pathOf('thread', threadId)}>
            <code>{shortId(threadId)}</code>
          </a>
        )}
      </td>
      <td class="faint minor">
        <CopyableId id={traceId} name="trace id" />
      </td>
    </tr>
  );
}

export function RequestLog({ sessionId, openRequests }: { sessionId: string; openRequests: Rpc[] }): VNode {
  const [{ cursor }] = useQuery();
  const page = useLive<RpcPage>(withQuery(`/api${pathOf('session', sessionId)}/requests`, { cursor }), {
    isChangedBy: concernsSession(sessionId),
  });

  function log({ requests, next }: RpcPage): VNode {
    // The two lists load apart, so a request that has just ended can be in both.
    const endedIds = new Set(requests.map(({ id }) => id));
    const rows = [...(cursor ? [] : openRequests.filter(({ id }) => !endedIds.has(id))), ...requests];
    if (rows.length === 0) return <Empty title="No requests" />;
    return (
      <>
        <Table
          label="Table of requests"
          columns={['Sent', 'Method', 'Latency', 'Result', 'Id', 'Thread', 'Trace id']}
          figures={['Latency']}
        >
          {rows.map((request) => (
            <RequestRow key={request.id} request={request} />
          ))}
        </Table>
        <Pager next={next} />
      </>
    );
  }

  return (
    <Section title="Requests">
      <Loaded live={page}>{log}</Loaded>
    </Section>
  );
}

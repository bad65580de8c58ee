import type { VNode } from 'preact';
import { contextUse } from '../../shared/headroom.ts';
import type { Thread } from '../../shared/model.ts';
import { pathOf } from '../api/paths.ts';
import { Dotted, Section } from '../ui/layout.tsx';
import { DiagnosisLabel, Meter, Tag } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { capitalised, formatEstimate, formatTokens, threadName, UNKNOWN } from '../ui/words.ts';

function ThreadRow({ thread }: { thread: Thread }): VNode {
  const use = contextUse(thread);
  return (
    <tr class="linked-row">
      <td class="wide">
        <a href={pathOf('thread', thread.id)} data-row>
          {threadName(thread)}
        </a>{' '}
        {thread.isStatusOnly && <Tag>Status only</Tag>}
      </td>
      <td class="faint minor">
        <Dotted parts={[thread.project, thread.branch, thread.model]} />
      </td>
      <td>{thread.diagnosis ? <DiagnosisLabel diagnosis={thread.diagnosis} /> : capitalised(thread.status)}</td>
      <td>{use ? <Meter use={use} /> : <span class="faint">{UNKNOWN}</span>}</td>
      <td class="number minor">{thread.isStatusOnly ? UNKNOWN : thread.turnCount}</td>
      <td class="number minor">{formatTokens(thread.tokens)}</td>
      <td class="number">{formatEstimate(thread.costUsd)}</td>
    </tr>
  );
}

export function ThreadTable({ title, threads }: { title: string; threads: Thread[] }): VNode {
  return (
    <Section title={title}>
      <Table
        label={`Table of ${title.toLowerCase()}`}
        isShort
        columns={['Thread', 'Project', 'Status', 'Context window', 'Turns', 'Tokens', 'Est. cost']}
        figures={['Turns', 'Tokens', 'Est. cost']}
      >
        {threads.map((thread) => (
          <ThreadRow key={thread.id} thread={thread} />
        ))}
      </Table>
    </Section>
  );
}

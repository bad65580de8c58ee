import type { VNode } from 'preact';
import type { Evidence, Signal } from '../../shared/model.ts';
import { pathOf } from '../api/paths.ts';
import { Tag } from '../ui/status.tsx';
import { Table } from '../ui/table.tsx';
import { capitalised, formatMoment, formatWhole, sentenceCase, shortId } from '../ui/words.ts';

const EVIDENCE_HINTS: Record<Evidence, string> = {
  reported: 'Codex or the tap said so',
  inferred: 'Worked out from the messages on the wire',
};

export function SignalTable({ signals }: { signals: Signal[] }): VNode {
  return (
    <Table
      label="Table of signals"
      columns={['Signal', 'Evidence', 'Count', 'Latest', 'First at', 'Last at', 'Session']}
      figures={['Count', 'First at', 'Last at']}
    >
      {signals.map(({ kind, evidence, count, detail, firstAtMs, lastAtMs, sessionId }) => (
        <tr key={sessionId + kind + evidence} class="linked-row">
          <td>
            <b>{sentenceCase(kind)}</b>
          </td>
          <td>
            <Tag tone={evidence === 'reported' ? 'error' : 'plain'} hint={EVIDENCE_HINTS[evidence]}>
              {capitalised(evidence)}
            </Tag>
          </td>
          <td class="number">×{formatWhole(count)}</td>
          <td class="wide muted">{detail}</td>
          <td class="number muted minor">{formatMoment(firstAtMs)}</td>
          <td class="number muted">{formatMoment(lastAtMs)}</td>
          <td class="faint">
            <a href={pathOf('session', sessionId)} data-row>
              <code>{shortId(sessionId)}</code>
            </a>
          </td>
        </tr>
      ))}
    </Table>
  );
}

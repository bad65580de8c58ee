import './span-panel.css';
import type { VNode } from 'preact';
import { formatDuration, plural } from '../../shared/format.ts';
import type { Span, Turn } from '../../shared/model.ts';
import { toolOwnMs } from '../../shared/tool-time.ts';
import { pathOf } from '../api/paths.ts';
import { Button, CopyableId } from '../ui/buttons.tsx';
import { Fact } from '../ui/layout.tsx';
import { TokenFacts } from '../ui/spend.tsx';
import { StatusLabel } from '../ui/status.tsx';
import { COST_NOTE, formatEstimate, formatMoment, shortId, UNKNOWN } from '../ui/words.ts';
import { rowEvents } from './events.ts';
import { partOf, type Row, spanName } from './rows.ts';
import { endOf } from './span-row.tsx';

function TurnFacts({ turn }: { turn: Turn }): VNode {
  return (
    <>
      <Fact name="Status">
        <StatusLabel turn={turn} />
      </Fact>
      <Fact name="Model">{turn.model}</Fact>
      {turn.tokens ? <TokenFacts tokens={turn.tokens} /> : <Fact name="Tokens">{UNKNOWN}</Fact>}
      <Fact name="Estimated cost" hint={COST_NOTE}>
        {formatEstimate(turn.costUsd)}
      </Fact>
      <Fact name="Turn id">
        <CopyableId id={turn.id} name="turn id" />
      </Fact>
      <Fact name="Trace id">
        <CopyableId id={turn.traceId} name="trace id" />
      </Fact>
    </>
  );
}

function SpanFacts({ span }: { span: Span }): VNode {
  const { deltas, waitedMs } = span;
  const ownMs = waitedMs ? toolOwnMs(span) : null;
  return (
    <>
      <Fact name="Waited">{waitedMs ? formatDuration(waitedMs) : null}</Fact>
      <Fact name="Ran">{ownMs !== null && formatDuration(ownMs)}</Fact>
      <Fact name="Model">{span.kind === 'model' && span.name}</Fact>
      <Fact name="Timing">
        {span.kind === 'model' &&
          (span.isMeasured ? "Measured by Codex's own trace" : 'Inferred from a gap between items')}
      </Fact>
      <Fact name="Outcome">{span.outcome === 'unfinished' ? 'Its end was never seen' : span.outcome}</Fact>
      <Fact name="Decision">{span.decision}</Fact>
      <Fact name="Exit code">{span.exitCode}</Fact>
      <Fact name="Error">{[span.errorType, span.errorMessage].filter(Boolean).join(': ')}</Fact>
      <Fact name="Output">{deltas && `${plural(deltas.length, 'character')} in ${plural(deltas.count, 'delta')}`}</Fact>
      {span.tokens && <TokenFacts tokens={span.tokens} />}
      <Fact name="Method">
        {span.method && `${span.method}${span.isUnknownMethod ? ' (unknown to turnscope)' : ''}`}
      </Fact>
      <Fact name="Request id">{span.requestId}</Fact>
      <Fact name="Item type">{span.itemType}</Fact>
      <Fact name="Item id">{span.itemId && <CopyableId id={span.itemId} name="item id" />}</Fact>
      {span.childThreadIds?.map((id) => (
        <Fact key={id} name="Sub-agent">
          <a class="link" href={pathOf('thread', id)}>
            Thread {shortId(id)}
          </a>
        </Fact>
      ))}
    </>
  );
}

type Props = {
  row: Row;
  originMs: number;
  /** Absent while no span is selected and the panel shows the turn. */
  onClose?: () => void;
};

export function SpanPanel({ row, originMs, onClose }: Props): VNode {
  const { span, track } = row;
  const isTurn = span.kind === 'turn';
  const events = rowEvents(row);
  return (
    <aside class="card span-panel" aria-label="Span details" data-selected={onClose !== undefined}>
      <header>
        {!isTurn && <span class="swatch" data-part={partOf(span)} />}
        <h2>{spanName(span)}</h2>
        {isTurn && row.parent && (
          <a class="link muted" href={pathOf('turn', track.turn.id)}>
            Open its page
          </a>
        )}
        {onClose && <Button icon="close" label="Close the span" onClick={onClose} />}
      </header>
      {span.preview && onClose && <code class="quote">{span.preview}</code>}
      <dl class="facts">
        <Fact name="Started">{formatMoment(span.startMs)}</Fact>
        <Fact name="Duration">
          {span.outcome === 'unfinished' && 'at least '}
          <time>{formatDuration(endOf(span) - span.startMs)}</time>
          {span.endMs === undefined && ' so far'}
        </Fact>
        {isTurn ? <TurnFacts turn={track.turn} /> : <SpanFacts span={span} />}
        <Fact name="Span id">
          <CopyableId id={span.id} name="span id" />
        </Fact>
      </dl>
      {events.length > 0 && (
        <section>
          <h3>Events</h3>
          <ol>
            {events.map(({ atMs, name, kind, tone, text, quote }, index) => (
              <li key={index}>
                <span class="marker" data-kind={kind} data-tone={tone} />
                <span>{name}</span>
                <time class="faint" title={formatMoment(atMs)}>
                  +{formatDuration(atMs - originMs)}
                </time>
                {text && <p class="faint">{text}</p>}
                {quote && <code class="quote">{quote}</code>}
              </li>
            ))}
          </ol>
        </section>
      )}
    </aside>
  );
}

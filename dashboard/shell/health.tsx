import type { ComponentChildren, VNode } from 'preact';
import type { ExportHealth } from '../../shared/api.ts';
import { plural } from '../../shared/format.ts';
import { nowMs } from '../live/clock.ts';
import { board, connection, health } from '../live/store.ts';
import { Icon } from '../ui/icon.tsx';
import { Dotted } from '../ui/layout.tsx';
import { formatMoment } from '../ui/words.ts';

function Banner({ title, children }: { title: string; children: ComponentChildren }): VNode {
  return (
    <p class="banner" data-tone="error" role="alert">
      <Icon name="stuck" />
      <span>
        <strong>{title}</strong> {children}
      </span>
    </p>
  );
}

export function Banners(): VNode {
  if (connection.value === 'lost') {
    return (
      <Banner title="Disconnected from the collector.">
        {board.peek() && `This is how things stood at ${formatMoment(nowMs.peek())}. `}
        Trying again; if it has stopped, run <code>turnscope serve</code>.
      </Banner>
    );
  }
  const { storeError, export: exported } = health.value ?? {};
  return (
    <>
      {storeError && <Banner title="The collector cannot save.">{storeError}</Banner>}
      {exported?.lastError && exported.backlogSpans > 0 && (
        <Banner title={`${plural(exported.backlogSpans, 'span')} not exported yet.`}>
          Last error, at {formatMoment(exported.lastError.atMs)}: {exported.lastError.message}
        </Banner>
      )}
    </>
  );
}

function exportFacts({ endpoint, backlogSpans, lostSpans, lastError }: ExportHealth): ComponentChildren[] {
  if (!endpoint) return ['Export is off'];
  return [
    `Exporting to ${endpoint}`,
    `${plural(backlogSpans, 'span')} queued`,
    lostSpans > 0 && `${plural(lostSpans, 'span')} lost`,
    lastError && `Last error at ${formatMoment(lastError.atMs)}: ${lastError.message}`,
  ];
}

export function HealthLine(): VNode {
  return (
    <footer class="health-line">
      {health.value && <Dotted parts={[`turnscope ${health.value.version}`, ...exportFacts(health.value.export)]} />}
    </footer>
  );
}

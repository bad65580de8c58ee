import './layout.css';
import type { ComponentChildren, VNode } from 'preact';
import type { Live } from '../live/use-live.ts';

type Children = { children?: ComponentChildren };

type HeadProps = Children & { trail?: ComponentChildren; title: string; actions?: ComponentChildren };

export function PageHead({ trail, title, actions, children }: HeadProps): VNode {
  return (
    <header class="page-head">
      <div>
        {trail && <p class="trail">{trail}</p>}
        <h1 title={title}>{title}</h1>
        {children && <p class="page-meta">{children}</p>}
      </div>
      {actions && <div class="actions">{actions}</div>}
    </header>
  );
}

type SectionProps = Children & { title: string; count?: number; actions?: ComponentChildren };

export function Section({ title, count, actions, children }: SectionProps): VNode {
  return (
    <section class="section" aria-label={title}>
      <header>
        <h2>
          {title} {count !== undefined && <span class="faint">{count}</span>}
        </h2>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Children & { title: string }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}

export function Loading(): VNode {
  return <output class="empty loading">Loading…</output>;
}

type LoadedProps<Data> = { live: Live<Data>; children: (data: Data) => ComponentChildren };

/** Data stays on screen when the collector goes away, which the shell announces, but not when it says no. */
export function Loaded<Data>({ live: { data, error, isOutdated }, children }: LoadedProps<Data>): VNode {
  if (error && (error.status !== null || data === undefined)) {
    return (
      <div class="card" role="alert">
        <Empty title={error.status === 404 ? 'Not found' : 'Could not load this'}>{error.message}</Empty>
      </div>
    );
  }
  if (data === undefined) return <Loading />;
  return (
    <div class="stack" aria-busy={isOutdated}>
      {children(data)}
    </div>
  );
}

/** A name and value in a `dl`. With no value it is left out. */
export function Fact({ name, hint, children }: Children & { name: string; hint?: string }): VNode | null {
  if (children === undefined || children === null || children === false || children === '') return null;
  return (
    <div title={hint}>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}

/** Short facts on one line, with dots between. */
export function Dotted({ parts }: { parts: ComponentChildren[] }): VNode {
  return <span class="dotted clip">{parts.map((part, index) => part && <span key={index}>{part}</span>)}</span>;
}

export function Scrollable({ label, isShort, children }: Children & { label: string; isShort?: boolean }): VNode {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard can only scroll what it can focus
    <section class="card scrollable" aria-label={label} data-short={isShort} tabIndex={0}>
      {children}
    </section>
  );
}

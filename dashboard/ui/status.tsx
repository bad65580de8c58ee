import './status.css';
import { computed } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { useMemo } from 'preact/hooks';
import type { Use } from '../../shared/headroom.ts';
import type { Diagnosis, Session, Turn } from '../../shared/model.ts';
import { nowMs } from '../live/clock.ts';
import { health } from '../live/store.ts';
import { Icon } from './icon.tsx';
import { LEVEL_TONES, statusTone, type Tone } from './tones.ts';
import { capitalised, DIAGNOSIS_NAMES, formatAge, formatMoment } from './words.ts';

export function Age({ sinceMs }: { sinceMs: number }): VNode {
  const text = useMemo(() => computed(() => formatAge(nowMs.value - sinceMs)), [sinceMs]);
  return <time title={`Since ${formatMoment(sinceMs)}`}>{text.value}</time>;
}

export function Tag({
  tone = 'plain',
  hint,
  children,
}: {
  tone?: Tone;
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <span class="tag" data-tone={tone} title={hint}>
      {children}
    </span>
  );
}

/** In the demo everything is a sample, and the top bar says so once. */
export function SampleTag({ of }: { of: { isSample: boolean } }): VNode | null {
  return of.isSample && !health.value?.isDemo ? <Tag hint="A recorded session, played back">Sample</Tag> : null;
}

export function NoContactTag({ session }: { session: Session | undefined }): VNode | null {
  if (!session?.noContactSinceMs || session.endedAtMs !== null) return null;
  return (
    <Tag tone="error" hint="Its tap has stopped reporting, so what is shown may be out of date">
      No contact <Age sinceMs={session.noContactSinceMs} />
    </Tag>
  );
}

export function DiagnosisLabel({ diagnosis: { level, code } }: { diagnosis: Diagnosis }): VNode {
  return (
    <span class="status" data-tone={LEVEL_TONES[level]}>
      <Icon name={level} />
      {DIAGNOSIS_NAMES[code]}
    </span>
  );
}

export function StatusLabel({ turn: { status } }: { turn: Turn }): VNode {
  return (
    <span class="status" data-tone={statusTone(status)} data-status={status}>
      <Icon name={status} />
      {capitalised(status)}
    </span>
  );
}

export function Meter({ use: { percent, isNearEnd } }: { use: Use }): VNode {
  return (
    <span class="meter" data-tone={isNearEnd ? 'error' : 'plain'}>
      <span class="meter-track">
        <span style={{ width: `${Math.min(100, percent)}%` }} />
      </span>
      {Math.floor(percent)}%{isNearEnd && <Tag tone="error">Near its limit</Tag>}
    </span>
  );
}

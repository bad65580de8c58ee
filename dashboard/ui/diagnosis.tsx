import './diagnosis.css';
import type { ComponentChildren, VNode } from 'preact';
import type { MuteRequest } from '../../shared/api.ts';
import { isMuted } from '../../shared/attention.ts';
import type { Diagnosis } from '../../shared/model.ts';
import { pathOf } from '../api/paths.ts';
import { mute } from '../api/request.ts';
import { coarseNowMs } from '../live/clock.ts';
import { Button } from './buttons.tsx';
import { Age, DiagnosisLabel } from './status.tsx';
import { attempt } from './toast.tsx';
import { LEVEL_TONES, type Tone } from './tones.ts';

const SNOOZE_MINUTES = 15;

type Props = Omit<MuteRequest, 'forMs'> & { diagnosis: Diagnosis };

export function MuteButtons({ subject, id, diagnosis }: Props): VNode {
  const muteFor = (forMs?: number) => (): void => attempt(mute({ subject, id, forMs }));
  if (isMuted(diagnosis, coarseNowMs.value)) return <Button onClick={muteFor(0)}>Restore</Button>;
  return (
    <>
      <Button label={`Hide it for ${SNOOZE_MINUTES} minutes`} onClick={muteFor(SNOOZE_MINUTES * 60_000)}>
        Snooze
      </Button>
      <Button label="Hide it until it changes" onClick={muteFor()}>
        Dismiss
      </Button>
    </>
  );
}

export function Callout({ tone, children }: { tone: Tone; children: ComponentChildren }): VNode {
  return (
    <div class="callout" data-tone={tone}>
      {children}
    </div>
  );
}

export function DiagnosisCallout({ subject, id, diagnosis }: Props): VNode {
  const { level, cause, quote, advice, sinceMs, causeTurnId } = diagnosis;
  return (
    <Callout tone={LEVEL_TONES[level]}>
      <header>
        <DiagnosisLabel diagnosis={diagnosis} />
        <span class="muted">
          for <Age sinceMs={sinceMs} />
        </span>
      </header>
      <p>
        {cause} <span class="muted">{advice}</span>
      </p>
      {quote && <code class="quote">{quote}</code>}
      <div class="actions">
        {causeTurnId ? (
          <a class="button" href={pathOf('turn', causeTurnId)}>
            Open the sub-agent
          </a>
        ) : (
          <MuteButtons subject={subject} id={id} diagnosis={diagnosis} />
        )}
      </div>
    </Callout>
  );
}

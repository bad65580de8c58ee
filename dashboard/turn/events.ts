import type { TurnTrack } from '../../shared/api.ts';
import type { Marker } from '../../shared/model.ts';
import { LEVEL_TONES, type Tone } from '../ui/tones.ts';
import { DIAGNOSIS_NAMES, sentenceCase } from '../ui/words.ts';
import type { Row } from './rows.ts';

type TimedEvent = {
  atMs: number;
  name: string;
  /** Decides its glyph. */
  kind: Marker['kind'] | 'diagnosis' | 'step';
  tone: Tone;
  text?: string;
  quote?: string;
};

const TROUBLE: Marker['kind'][] = ['retry', 'signal', 'bad-answer', 'cut'];

const inOrder = (events: TimedEvent[]): TimedEvent[] => events.sort((a, b) => a.atMs - b.atMs);

/** A turn's markers and its diagnoses, past and present. */
export function turnEvents({ turn, markers, pastDiagnoses }: TurnTrack): TimedEvent[] {
  const diagnoses = turn.diagnosis ? [...pastDiagnoses, turn.diagnosis] : pastDiagnoses;
  return inOrder([
    ...markers.map((marker): TimedEvent => {
      const name = sentenceCase(marker.kind);
      const text = marker.text.replace(/\.$/, '') === name ? undefined : marker.text;
      return { ...marker, name, text, tone: TROUBLE.includes(marker.kind) ? 'error' : 'plain' };
    }),
    ...diagnoses.map(
      ({ sinceMs, code, level, cause, quote }): TimedEvent => ({
        atMs: sinceMs,
        name: DIAGNOSIS_NAMES[code],
        kind: 'diagnosis',
        tone: LEVEL_TONES[level],
        text: level === 'needs-you' && quote ? undefined : cause,
        quote,
      }),
    ),
  ]);
}

export function rowEvents({ span, track }: Row): TimedEvent[] {
  if (span.kind === 'turn') return turnEvents(track);
  const { startMs, endMs, deltas, backgroundAtMs, outcome } = span;
  const steps: [name: string, atMs: number | undefined][] = [
    ['Started', startMs],
    ['First output', deltas?.firstAtMs],
    ['Last output', deltas && deltas.count > 1 ? deltas.lastAtMs : undefined],
    ['Went to the background', backgroundAtMs],
    [outcome === 'unfinished' ? 'Last seen; its end never came' : sentenceCase(outcome ?? 'ended'), endMs],
  ];
  return inOrder(
    steps.flatMap(([name, atMs]): TimedEvent[] =>
      atMs === undefined ? [] : [{ name, atMs, kind: 'step', tone: name === 'Failed' ? 'error' : 'plain' }],
    ),
  );
}

import type { VNode } from 'preact';
import type { TurnTrack } from '../../shared/api.ts';
import { formatDuration } from '../../shared/format.ts';
import { TIME_PARTS, type Turn } from '../../shared/model.ts';
import { totalSpend } from '../../shared/spend.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { nowMs } from '../live/clock.ts';
import { Fact } from '../ui/layout.tsx';
import { SpendFigures } from '../ui/spend.tsx';
import { capitalised } from '../ui/words.ts';

const MODEL_TIME_HINTS = {
  inferred: 'Inferred from the gaps between items: the wire does not mark model calls',
  measured: "Measured by Codex's own trace",
};

export function Summary({ turn, tracks }: { turn: Turn; tracks: TurnTrack[] }): VNode {
  const { durationMs, time, timeToFirstOutputMs, modelTime } = turn.activity ? turnAt(turn, nowMs.value) : turn;
  const withSubAgents = tracks.length > 1 ? totalSpend(tracks.map((track) => track.turn)) : null;
  return (
    <section class="card turn-summary" aria-label="Time and tokens">
      <dl class="figures">
        <Fact name="Duration">
          {formatDuration(durationMs)}
          <small>
            {timeToFirstOutputMs === null ? 'no output seen' : `first output at ${formatDuration(timeToFirstOutputMs)}`}
          </small>
        </Fact>
      </dl>
      <div class="time-parts">
        <div class="time-bar">
          {TIME_PARTS.map(
            (part) =>
              time[`${part}Ms`] > 0 && <span key={part} data-part={part} style={{ flexGrow: time[`${part}Ms`] }} />,
          )}
        </div>
        <dl>
          {TIME_PARTS.map((part) => (
            <div key={part} title={part === 'model' ? MODEL_TIME_HINTS[modelTime] : undefined}>
              <dt>
                <span class="swatch" data-part={part} />
                {capitalised(part)}
                {part === 'model' && ` (${modelTime})`}
              </dt>
              <dd>
                <b>{formatDuration(time[`${part}Ms`])}</b>
              </dd>
            </div>
          ))}
        </dl>
      </div>
      <dl class="figures">
        <SpendFigures own={turn} withSubAgents={withSubAgents} />
      </dl>
    </section>
  );
}

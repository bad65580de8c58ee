import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { formatCount, formatDuration } from '../../shared/format.ts';
import { formatMoment, formatWhole } from '../ui/words.ts';
import { type Line, type Panel, PERCENTILES, type Percentile, peakStep } from './panels.ts';
import { Plot, type PlotProps } from './plot.tsx';

const FORMATS: Record<Panel['unit'], (value: number) => string> = {
  duration: formatDuration,
  count: formatCount,
  mean: (value) => value.toFixed(1),
};

function Key({ line: { name, colour, shape, opacity, dash } }: { line: Line }): VNode {
  return (
    <span class="chart-key">
      <svg viewBox="0 0 12 8" aria-hidden="true" opacity={opacity} stroke-width={shape === 'bars' ? 8 : 2}>
        <path d="M0 4h12" stroke-dasharray={dash?.join(' ')} style={{ stroke: `var(${colour})` }} />
      </svg>
      <span class="clip">{name}</span>
    </span>
  );
}

type LegendProps = { panel: Panel; step: number | null };

function valueAt({ unit }: Panel, { values }: Line, step: number): string {
  const value = values[step];
  return typeof value === 'number' ? FORMATS[unit](value) : '–';
}

/** The figure of the whole range, or that under the cursor. */
function InlineLegend({ panel, step }: LegendProps): VNode {
  const ofRange = ({ name, overall, total }: Line): string =>
    overall ? formatDuration(overall[`${name as Percentile}Ms`]) : total === undefined ? '' : formatCount(total);
  return (
    <ul class="chart-legend">
      {panel.lines.map((line) => (
        <li key={line.name}>
          <Key line={line} />
          <b class="number">{step === null ? ofRange(line) : valueAt(panel, line, step)}</b>
        </li>
      ))}
    </ul>
  );
}

function SeriesTable({ panel, step }: LegendProps): VNode {
  return (
    <table class="chart-table">
      <thead>
        <tr>
          <th>Whole range</th>
          {[...PERCENTILES, step === null ? 'Count' : `${panel.percentile} here`].map((name) => (
            <th key={name} class="number">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {panel.lines.map((line) => (
          <tr key={line.name}>
            <td>
              <Key line={line} />
            </td>
            {PERCENTILES.map((name) => (
              <td key={name} class="number">
                {line.overall && formatDuration(line.overall[`${name}Ms`])}
              </td>
            ))}
            <td class="number">
              {step === null ? (
                <span class="faint">{formatWhole(line.overall?.count ?? 0)}</span>
              ) : (
                <b>{valueAt(panel, line, step)}</b>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ChartCard(props: Omit<PlotProps, 'onHover'>): VNode {
  const { panel, range, onPick } = props;
  const [step, setStep] = useState<number | null>(null);
  const peak = peakStep(panel.lines);
  const Legend = panel.percentile ? SeriesTable : InlineLegend;
  return (
    <section class="card chart" aria-label={panel.title}>
      <header>
        <h2>
          {panel.title} <span class="faint">{panel.unit === 'mean' ? 'mean' : peak !== null && panel.percentile}</span>
        </h2>
        {step !== null && <time class="faint">{formatMoment(range.fromMs + step * range.stepMs)}</time>}
        {peak !== null && (
          <button type="button" class="faint" onClick={() => onPick(peak)}>
            Turns at the peak
          </button>
        )}
      </header>
      {peak === null ? (
        <p class="plot faint">None in this range</p>
      ) : (
        <>
          <Plot {...props} onHover={setStep} />
          <Legend panel={panel} step={step} />
        </>
      )}
    </section>
  );
}

import './turn-table.css';
import type { VNode } from 'preact';
import type { TurnQuery } from '../../shared/api.ts';
import { formatDuration } from '../../shared/format.ts';
import type { Turn } from '../../shared/model.ts';
import { turnAt } from '../../shared/turn-time.ts';
import { pathOf } from '../api/paths.ts';
import { coarseNowMs } from '../live/clock.ts';
import { Icon } from '../ui/icon.tsx';
import { Dotted, Scrollable } from '../ui/layout.tsx';
import { DiagnosisLabel, StatusLabel } from '../ui/status.tsx';
import { Strip } from '../ui/strip.tsx';
import { useSteadyRows } from '../ui/use-steady-rows.ts';
import { COST_NOTE, clientName, formatEstimate, formatMoment, formatTokens, turnName, UNKNOWN } from '../ui/words.ts';

type Sort = NonNullable<TurnQuery['sort']>;
type Sorting = { sort: string; order: string; onSort: (sort: Sort, order: 'asc' | 'desc') => void };

const NONE = '–';
const unlessZero = (durationMs: number): string => (durationMs ? formatDuration(durationMs) : NONE);

const FIGURES: [sort: Sort, name: string, text: (turn: Turn) => string][] = [
  ['duration', 'Duration', (turn) => formatDuration(turn.durationMs)],
  ['waiting', 'Waiting', (turn) => unlessZero(turn.time.waitingMs)],
  ['tool', 'Tool', (turn) => unlessZero(turn.time.toolMs)],
  [
    'firstOutput',
    'First output',
    (turn) => (turn.timeToFirstOutputMs === null ? NONE : formatDuration(turn.timeToFirstOutputMs)),
  ],
  ['tokens', 'Tokens', (turn) => formatTokens(turn.tokens)],
  ['cost', 'Est. cost', (turn) => formatEstimate(turn.costUsd)],
  ['started', 'Started', (turn) => formatMoment(turn.startedAtMs)],
];

function FigureHead({ sort, name, sorting }: { sort: Sort; name: string; sorting?: Sorting }): VNode {
  const order = sorting?.sort === sort ? sorting.order : undefined;
  return (
    <th
      class="number"
      data-figure={sort}
      title={sort === 'cost' ? COST_NOTE : undefined}
      aria-sort={order ? (order === 'asc' ? 'ascending' : 'descending') : undefined}
    >
      {sorting ? (
        <button type="button" onClick={() => sorting.onSort(sort, order === 'desc' ? 'asc' : 'desc')}>
          {order && <Icon name={order === 'asc' ? 'up' : 'down'} />}
          {name}
        </button>
      ) : (
        name
      )}
    </th>
  );
}

function TurnRow({ turn: stored, isGone }: { turn: Turn; isGone: boolean }): VNode {
  const turn = stored.activity ? turnAt(stored, coarseNowMs.value) : stored;
  return (
    <tr class="linked-row" data-gone={isGone}>
      <td class="turn-name">
        <a class="clip" href={pathOf('turn', turn.id)} data-row>
          {turnName(turn)}
        </a>
        <Dotted
          parts={[
            turn.parentTurnId && 'Sub-agent',
            turn.project,
            turn.model,
            clientName(turn),
            turn.label,
            turn.host,
            turn.isSample && 'sample',
          ]}
        />
      </td>
      <td class="turn-status">
        {turn.diagnosis && turn.status === 'running' ? (
          <DiagnosisLabel diagnosis={turn.diagnosis} />
        ) : (
          <StatusLabel turn={turn} />
        )}
      </td>
      <td class="turn-strip">
        <Strip turn={turn} />
      </td>
      {FIGURES.map(([sort, , text]) => (
        <td key={sort} class={[NONE, UNKNOWN].includes(text(turn)) ? 'number faint' : 'number'} data-figure={sort}>
          {text(turn)}
        </td>
      ))}
    </tr>
  );
}

export function TurnTable({ turns, sorting }: { turns: Turn[]; sorting?: Sorting }): VNode {
  const rows = useSteadyRows(turns, (turn) => turn.id);
  return (
    <Scrollable label="Table of turns">
      <table class="table turn-table">
        <thead>
          <tr>
            <th>Turn</th>
            <th class="turn-status">Status</th>
            <th class="turn-strip">Timeline</th>
            {FIGURES.map(([sort, name]) => (
              <FigureHead key={sort} sort={sort} name={name} sorting={sorting} />
            ))}
          </tr>
        </thead>
        <tbody data-steady>
          {rows.map(({ row, isGone }) => (
            <TurnRow key={row.id} turn={row} isGone={isGone} />
          ))}
        </tbody>
      </table>
    </Scrollable>
  );
}

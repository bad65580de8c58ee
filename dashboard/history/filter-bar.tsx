import './filter-bar.css';
import type { VNode } from 'preact';
import { FACETS, type Facets } from '../../shared/api.ts';
import { TURN_DIAGNOSIS_CODES, TURN_STATUSES } from '../../shared/model.ts';
import { wholeNumberIn } from '../api/paths.ts';
import { useLive } from '../live/use-live.ts';
import { Button } from '../ui/buttons.tsx';
import { type Choice, SearchField, Select } from '../ui/fields.tsx';
import { useParameter, useQuery } from '../ui/use-query.ts';
import { capitalised, DIAGNOSIS_NAMES, formatMoment, shortId } from '../ui/words.ts';
import { isFiltered, LINKED_FILTERS, localDateTime, readDuration } from './filters.ts';

const FIRST_PAGE = { cursor: undefined };
const CUSTOM = 'custom';
const PERIODS: Choice[] = [
  ['1h', 'Last hour'],
  ['24h', 'Last 24 hours'],
  ['7d', 'Last 7 days'],
  ['30d', 'Last 30 days'],
  [CUSTOM, 'Between'],
];

const LINKED_NAMES: Record<(typeof LINKED_FILTERS)[number], (value: string) => string> = {
  threadId: (id) => `Thread ${shortId(id)}`,
  sessionId: (id) => `Session ${shortId(id)}`,
  endedFromMs: (text) => `Ended from ${formatMoment(wholeNumberIn(text) ?? 0)}`,
  endedToMs: (text) => `Ended before ${formatMoment(wholeNumberIn(text) ?? 0)}`,
};

function DurationFilter({ name, label, example }: { name: string; label: string; example: string }): VNode {
  const [text, setText] = useParameter(name, FIRST_PAGE);
  const isUnreadable = text.trim() !== '' && readDuration(text) === undefined;
  return (
    <label class="field duration-filter" data-set={text !== ''}>
      {label}
      <input
        value={text}
        placeholder="any"
        title={`A duration, such as ${example}`}
        aria-invalid={isUnreadable}
        onInput={({ currentTarget }) => setText(currentTarget.value)}
      />
      {isUnreadable && <output>Not applied: write it like {example}</output>}
    </label>
  );
}

function MomentFilter({ name, label }: { name: string; label: string }): VNode {
  const [text, setText] = useParameter(name, FIRST_PAGE);
  const atMs = wholeNumberIn(text);
  return (
    <label class="field">
      {label}
      <input
        type="datetime-local"
        defaultValue={atMs === undefined ? '' : localDateTime(atMs)}
        onChange={({ currentTarget }) => {
          const chosenMs = new Date(currentTarget.value).getTime();
          setText(chosenMs > 0 ? String(chosenMs) : '');
        }}
      />
    </label>
  );
}

export function FilterBar(): VNode {
  const [filters, setQuery] = useQuery();
  const [search, setSearch] = useParameter('search', FIRST_PAGE);
  const facets = useLive<Facets>('/api/facets', {
    isChangedBy: ({ threads }) => threads.length > 0,
    pauseMs: () => 10_000,
  });
  const select = (name: string, choices: Choice[]): VNode => (
    <Select
      key={name}
      label={capitalised(name)}
      value={filters[name]}
      choices={choices}
      onChange={(value) => setQuery({ [name]: value, ...FIRST_PAGE })}
    />
  );
  const period = filters.last ?? ((filters.fromMs ?? filters.toMs) && CUSTOM);

  return (
    <search class="filter-bar">
      <SearchField label="Search text, id or trace id" value={search} onInput={setSearch} />
      {select(
        'status',
        TURN_STATUSES.map((status) => [status, capitalised(status)]),
      )}
      {select(
        'diagnosis',
        TURN_DIAGNOSIS_CODES.map((code) => [code, DIAGNOSIS_NAMES[code]]),
      )}
      {FACETS.map((facet) => select(facet, facets.data?.[facet].map((value) => [value, value]) ?? []))}
      <Select
        label="Started"
        value={period}
        choices={PERIODS}
        onChange={(last) => setQuery({ last, fromMs: undefined, toMs: undefined, ...FIRST_PAGE })}
      />
      {period === CUSTOM && (
        <>
          <MomentFilter name="fromMs" label="From" />
          <MomentFilter name="toMs" label="To" />
        </>
      )}
      <DurationFilter name="longer" label="Min duration" example="30s" />
      <DurationFilter name="shorter" label="Max duration" example="5m" />
      {LINKED_FILTERS.map((name) => {
        const value = filters[name];
        return (
          value && (
            <Button
              key={name}
              icon="close"
              label="Remove this filter"
              onClick={() => setQuery({ [name]: undefined, ...FIRST_PAGE })}
            >
              {LINKED_NAMES[name](value)}
            </Button>
          )
        );
      })}
      {isFiltered(filters) && (
        <a class="link muted" href="/history">
          Clear
        </a>
      )}
    </search>
  );
}

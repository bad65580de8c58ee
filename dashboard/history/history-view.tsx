import type { VNode } from 'preact';
import { withQuery } from '../api/paths.ts';
import { request } from '../api/request.ts';
import { collectorNowMs } from '../live/clock.ts';
import { useTitle } from '../live/title.ts';
import { Button } from '../ui/buttons.tsx';
import { Empty, Loaded, PageHead } from '../ui/layout.tsx';
import { Pager } from '../ui/pager.tsx';
import { attempt } from '../ui/toast.tsx';
import { useQuery } from '../ui/use-query.ts';
import { FilterBar } from './filter-bar.tsx';
import { type Filters, isFiltered, turnQuery } from './filters.ts';
import { TurnTable } from './turn-table.tsx';
import { useTurnPage } from './use-turn-page.ts';

// A plain link could not carry the token.
async function downloadCsv(filters: Filters): Promise<void> {
  const response = await request(
    withQuery('/api/turns.csv', { ...turnQuery(filters, collectorNowMs()), cursor: undefined }),
  );
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement('a'), { href, download: 'turns.csv' }).click();
  URL.revokeObjectURL(href);
}

export function HistoryView(): VNode {
  const [filters, setQuery] = useQuery();
  const page = useTurnPage(JSON.stringify(filters), () => turnQuery(filters, collectorNowMs()));
  useTitle('History');
  return (
    <>
      <PageHead
        title="History"
        actions={
          <Button icon="download" onClick={() => attempt(downloadCsv(filters))}>
            Download CSV
          </Button>
        }
      />
      <FilterBar />
      <Loaded live={page}>
        {({ turns, next }) => (
          <>
            {turns.length > 0 ? (
              <TurnTable
                turns={turns}
                sorting={{
                  sort: filters.sort ?? 'started',
                  order: filters.order ?? 'desc',
                  onSort: (sort, order) => setQuery({ sort, order, cursor: undefined }),
                }}
              />
            ) : (
              <div class="card">
                {isFiltered(filters) ? (
                  <Empty title="No turn matches">Try fewer words or filters.</Empty>
                ) : (
                  <Empty title="No turns yet">They appear once a client is attached.</Empty>
                )}
              </div>
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </>
  );
}

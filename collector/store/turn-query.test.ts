import { expect, test } from 'vitest';
import { TURN_SORTS } from '../../shared/api.ts';
import { fakeTurn } from '../../test/support/batches.ts';
import { playback, START_MS } from '../../test/support/playback.ts';
import { queryTurns, readFacets } from './turn-query.ts';
import { resolveTurnIds } from './turn-tree.ts';

const PROMPTS = ['Fix the café menu', 'Rename "total" OR sum', '修复购物车测试', 'Deploy'];
const run = playback();
const turns = Array.from({ length: 12 }, (_, index) => {
  const turn = fakeTurn({
    turnId: `turn-${String(index).padStart(4, '0')}-id`,
    prompt: PROMPTS[index % 4],
    model: `model-${index % 3}`,
  });
  // Pairs start in the same millisecond, and lengths repeat, so that paging has ties to break.
  const startMs = START_MS + Math.floor(index / 2);
  const command =
    index === 5
      ? [
          ...turn.askApproval(startMs, 'cargo build --release'),
          ...turn.approve(startMs),
          ...turn.endCommand(startMs, 'cargo build --release'),
        ]
      : [];
  const error = index === 7 ? { kind: 'other', message: 'quota exhausted' } : undefined;
  run.send([...turn.start(startMs), ...command, ...turn.end(startMs + 100 * (index % 5), error)], {
    session: `tap-${index}`,
  });
  return turn;
});

const indexesOf = (query) =>
  queryTurns(run.database, { order: 'asc', ...query }).turns.map(({ id }) => Number(id.slice(5, 9)));

test.each([
  [{ search: 'CAFE' }, [0, 4, 8]],
  [{ search: ' fix men ' }, [0, 4, 8]],
  [{ search: '"total" OR' }, [1, 5, 9]],
  [{ search: '购物车' }, [2, 6, 10]],
  [{ search: 'cargo --release' }, [5]],
  [{ search: 'quota' }, [7]],
  [{ search: '*)("' }, []],
  [{ search: 'TURN-0003' }, [3]],
  [{ search: turns[4].traceId }, [4]],
  [{ search: turns[6].threadId }, [6]],
  [{ search: 'deploy', model: 'model-1', sort: 'duration' }, [7]],
  [{ status: 'failed' }, [7]],
  [{ diagnosis: 'awaiting-approval' }, [5]],
  [{ diagnosis: 'awaiting-approval', search: 'tot', sort: 'cost' }, [5]],
  [{ diagnosis: 'looping', search: 'tot' }, []],
  [{ model: "x' OR 1" }, []],
  [{ minDurationMs: 300, maxDurationMs: 300 }, [3, 8]],
  [{ fromMs: START_MS + 1, toMs: START_MS + 2 }, [2, 3]],
  [{ endedFromMs: START_MS + 400, endedToMs: START_MS + 403 }, [4]],
])('%j finds turns %j', (query, expected) => {
  expect(indexesOf(query)).toEqual(expected);
});

test.each(TURN_SORTS.flatMap((sort) => [{ sort }, { sort, order: 'asc' }, { sort, search: 'menu' }]))(
  'pages of %j hold each turn once',
  (query) => {
    const ids = [];
    let cursor: string | undefined;
    do {
      const page = queryTurns(run.database, { ...query, limit: 2, cursor });
      ids.push(...page.turns.map(({ id }) => id));
      cursor = page.next;
    } while (cursor);
    expect(ids).toEqual(queryTurns(run.database, query).turns.map(({ id }) => id));
    expect(new Set(ids).size).toBe(query.search ? 3 : 12);
  },
);

test('sorting by duration puts the longest first', () => {
  expect(indexesOf({ sort: 'duration', order: 'desc', limit: 4 })).toEqual([9, 4, 8, 3]);
});

test('facets list each value once', () => {
  expect(readFacets(run.database)).toMatchObject({
    model: ['model-0', 'model-1', 'model-2'],
    project: ['cart'],
    label: [],
  });
});

test('a turn is found by its id, its trace id or the start of either, and an ambiguous start gives two', () => {
  const { turnId, traceId } = turns[11];
  for (const typed of [turnId, ' TURN-0011', traceId, traceId.slice(0, 12)])
    expect(resolveTurnIds(run.database, typed)).toEqual([turnId]);
  expect(resolveTurnIds(run.database, 'turn-00')).toHaveLength(2);
  expect(resolveTurnIds(run.database, 'nothing')).toEqual([]);
});

import { expect, test } from 'vitest';
import { played } from '../../test/support/playback.ts';
import { turnsAsCsv } from './turn-csv.ts';

test.each(['=', '+', '-', '@'])('a prompt that starts with %s stays text in a spreadsheet', (start) => {
  const turn = { ...played('0.177.4/review').turn(), prompt: `${start}SUM(1), "x"` };
  expect(turnsAsCsv([turn], false)).toContain(`,"'${start}SUM(1), ""x""",`);
});

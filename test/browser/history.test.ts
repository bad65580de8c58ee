import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, openPage } from '../support/browser.ts';
import { startCollector } from '../support/collector.ts';
import { endedTurn } from './scenes.ts';

const MINUTE_MS = 60_000;
const titles = (place) => place.locator('tbody [data-row]').allTextContents();

async function collectorWithHistory() {
  const collector = await startCollector();
  await endedTurn(collector, 'Rename the coupon module', 50 * MINUTE_MS, 2000);
  const slow = await endedTurn(collector, 'Migrate the database', 30 * MINUTE_MS, 4 * MINUTE_MS);
  await endedTurn(collector, 'Test the coupon', 10 * MINUTE_MS, 3000, { kind: 'usageLimitExceeded' });
  return { collector, slow };
}

test('History searches, filters and sorts, keeps it all in the address, and downloads what it shows', async (context) => {
  const { collector, slow } = await collectorWithHistory();
  const page = await openPage(context, `${collector.url}/history#token=${collector.readToken}`);
  await page.getByRole('button', { name: 'Duration' }).click();
  await eventually(() => titles(page)).toEqual(['Migrate the database', 'Test the coupon', 'Rename the coupon module']);

  await page.getByRole('searchbox').fill(slow.traceId);
  await eventually(() => titles(page)).toEqual(['Migrate the database']);
  await page.getByRole('searchbox').fill('coupon');
  await eventually(() => titles(page)).toEqual(['Test the coupon', 'Rename the coupon module']);
  await page.getByRole('combobox', { name: 'Status' }).selectOption('failed');
  await page.reload();
  await eventually(() => titles(page)).toEqual(['Test the coupon']);
  // Codex reported no tokens for it.
  expect(await page.locator('td[data-figure=tokens], td[data-figure=cost]').allTextContents()).toEqual([
    'unknown',
    'unknown',
  ]);

  const [download] = await Promise.all([page.waitForEvent('download'), page.getByText('Download CSV').click()]);
  const csv = readFileSync(await download.path(), 'utf8');
  expect(csv).toContain('Test the coupon');
  expect(csv).not.toContain('Rename');
  expect(page.failedRequests).toEqual([]);
});

test('a click on a spike lists the turns behind it, and a drag zooms', async (context) => {
  const { collector } = await collectorWithHistory();
  const page = await openPage(context, `${collector.url}/latency#token=${collector.readToken}`);
  const { x, y, width } = await page.getByRole('region', { name: 'Turn duration' }).locator('.u-over').boundingBox();

  await page.mouse.click(x + width / 2, y + 20);
  await eventually(() => titles(page.getByLabel('Turns behind this point'))).toEqual(['Migrate the database']);

  await page.mouse.move(x + width * 0.25, y + 20);
  await page.mouse.down();
  await page.mouse.move(x + width * 0.75, y + 20, { steps: 3 });
  await page.mouse.up();
  await page.waitForURL(/fromMs/);
  const { searchParams } = new URL(page.url());
  expect((searchParams.get('toMs') - searchParams.get('fromMs')) / MINUTE_MS).toBeCloseTo(30, -1);
  expect(page.failedRequests).toEqual([]);
});

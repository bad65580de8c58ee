import { expect, test } from 'vitest';
import { eventually, openPage } from '../support/browser.ts';
import { COMMAND_APPROVAL, NEEDS_APPROVALS, startCodex } from '../support/codex-session.ts';
import { startCollector } from '../support/collector.ts';
import { escalated, say, step } from '../support/model-script.ts';
import { turnscopeCommand } from '../support/paths.ts';
import { subAgentAwaitingApproval, turnOfCommands } from './scenes.ts';

const turnUrl = ({ url, readToken }, id) => `${url}/turns/${id}#token=${readToken}`;
const rowsWith = (page, text) => page.getByRole('treegrid').getByRole('row').filter({ hasText: text });

async function brushMinimap(page, from, to) {
  const { x, y, width } = await page.getByRole('img', { name: 'Minimap' }).boundingBox();
  await page.mouse.move(x + width * from, y + 10);
  await page.mouse.down();
  await page.mouse.move(x + width * to, y + 10, { steps: 3 });
  await page.mouse.up();
}

test("the real Codex's approval is a bar that grows and then closes, with no reload", async (context) => {
  const collector = await startCollector();
  const page = await openPage(context, collector.signInUrl);
  const codex = await startCodex({ via: turnscopeCommand('wrap', '--'), env: collector.env });
  const script = [step(500, escalated('echo approved')), step(0, say('Done.'))];
  const turnId = await codex.startTurn(await codex.startThread(NEEDS_APPROVALS), 'Say it', script);
  const ask = await codex.client.next(COMMAND_APPROVAL);

  await page.getByRole('region', { name: 'Needs you' }).getByRole('link', { name: 'Say it' }).click();
  const wait = rowsWith(page, 'Waiting for approval');
  const barWidth = async () => (await wait.locator('.bar').boundingBox()).width;
  const firstWidth = await barWidth();
  await eventually(barWidth).toBeGreaterThan(firstWidth + 5);
  expect(await wait.textContent()).toContain('so far');

  codex.client.send({ id: ask.id, result: { decision: 'accept' } });
  await codex.turnEnd(turnId);
  await page.getByText('Completed').first().waitFor();
  expect(await wait.textContent()).toContain('accept');
  expect(await wait.textContent()).not.toContain('so far');
  expect(await page.locator('.callout').count()).toBe(0);
  expect(page.failedRequests).toEqual([]);
});

test('sub-agents nest and fold by keyboard, and the selected span and zoom survive a reload', async (context) => {
  const collector = await startCollector();
  const { parent } = await subAgentAwaitingApproval(collector, 'npm publish');
  const page = await openPage(context, turnUrl(collector, parent.traceId));
  const wait = rowsWith(page, 'Waiting for approval');
  // The turn, spawnAgent, the sub-agent's turn, its command, the wait.
  expect(await wait.getAttribute('aria-level')).toBe('5');

  await rowsWith(page, 'spawnAgent').click();
  await page.keyboard.press('ArrowLeft');
  await wait.waitFor({ state: 'detached' });
  await page.keyboard.press('ArrowRight');
  await wait.click();
  await brushMinimap(page, 0.5, 0.75);
  await page.waitForURL(({ searchParams }) => searchParams.has('span') && searchParams.has('zoom'));

  await page.reload();
  await eventually(() => page.getByLabel('Span details').innerText()).toContain(COMMAND_APPROVAL);
  // It ended in the first seconds of more than twenty.
  expect(await rowsWith(page, 'spawnAgent').locator('.bar').count()).toBe(0);
  await page.keyboard.press('0');
  await rowsWith(page, 'spawnAgent').locator('.bar').waitFor();
});

test('a turn of 10,000 spans makes a bounded page, in which the minimap and find reach far rows', async (context) => {
  const collector = await startCollector();
  const { turn } = await turnOfCommands(collector, 10_000);
  const page = await openPage(context, turnUrl(collector, turn.turnId));
  await rowsWith(page, 'echo 0').waitFor();

  await brushMinimap(page, 0.5, 0.51);
  await rowsWith(page, /echo [5-9]\d{3}/)
    .locator('.bar')
    .first()
    .waitFor();

  await page.keyboard.press('/');
  await page.keyboard.type('echo 9999');
  await page.keyboard.press('Enter');
  await eventually(() => page.getByRole('row', { selected: true }).innerText()).toContain('echo 9999');
  expect(await page.locator('*').count()).toBeLessThan(1500);
});

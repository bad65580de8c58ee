import { expect, test } from 'vitest';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { eventually, openPage } from '../support/browser.ts';
import { startCollector } from '../support/collector.ts';
import { awaitingApproval, endedTurn, subAgentAwaitingApproval } from './scenes.ts';

const section = (page, name) => page.getByRole('region', { name, exact: true });
const titlesIn = (page, name) => section(page, name).locator('[data-row]').allTextContents();

test('signed out, the page says how to sign in, refuses the send token and takes a pasted link', async (context) => {
  const collector = await startCollector();
  const page = await openPage(context, collector.url);
  await page.getByText('turnscope open', { exact: true }).waitFor();

  await page.getByLabel('paste a token').fill(collector.sendToken);
  await page.keyboard.press('Enter');
  await page.getByText('refused that token').waitFor();

  await page.getByLabel('paste a token').fill(` ${collector.signInUrl} `);
  await page.keyboard.press('Enter');
  await page.getByText('turnscope wrap -- codex app-server').waitFor();
});

test("one click leads from Now to the cause of a sub-agent's stuck approval", async (context) => {
  const collector = await startCollector();
  const { child } = await subAgentAwaitingApproval(collector, 'npm publish');
  const page = await openPage(context, collector.signInUrl);

  await eventually(() => section(page, 'Needs you').innerText()).toContain('holding up Ship the release');
  expect(page.url()).toBe(`${collector.url}/`);
  await eventually(() => page.title()).toBe('(1) turnscope');

  await section(page, 'Needs you').getByRole('link', { name: 'Publish the package' }).click();
  await eventually(() => page.locator('.callout').innerText()).toMatch(/Awaiting approval.*npm publish/s);
  expect(page.url()).toBe(`${collector.url}/turns/${child.turnId}`);
  expect(page.failedRequests).toEqual([]);
});

test('entries come oldest first, and snoozing or looking takes them off the list', async (context) => {
  const collector = await startCollector();
  await awaitingApproval(collector, 'Newer', 'ls', 5000);
  const { turn } = await awaitingApproval(collector, 'Older', 'ls', 9000);
  await endedTurn(collector, 'Done', 0, 1000);
  const page = await openPage(context, collector.signInUrl, { permissions: ['clipboard-read', 'clipboard-write'] });
  await eventually(() => titlesIn(page, 'Needs you')).toEqual(['Older', 'Newer']);

  await section(page, 'Needs you').getByRole('button', { name: 'Copy codex resume' }).first().click();
  await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toBe(`codex resume ${turn.threadId}`);

  await page.getByRole('button', { name: 'Snooze' }).first().click();
  await eventually(() => titlesIn(page, 'Needs you')).toEqual(['Newer']);
  await eventually(() => page.title()).toBe('(1) turnscope');

  await section(page, 'Finished, not seen').getByRole('link', { name: 'Done' }).click();
  await eventually(async () => (await collector.turns('status=completed'))[0].isSeen).toBe(true);
});

test('rows stay put while the pointer is on them', async (context) => {
  const collector = await startCollector();
  await awaitingApproval(collector, 'Newer', 'ls', 5000);
  const page = await openPage(context, collector.signInUrl);
  await page.clock.install();
  await section(page, 'Needs you').getByRole('link', { name: 'Newer' }).waitFor();
  await page.clock.pauseAt(Date.now() + 10_000);
  await section(page, 'Needs you').getByRole('link', { name: 'Newer' }).hover();

  await awaitingApproval(collector, 'Older', 'ls', 9000);
  await page.getByRole('heading', { name: '2 need you' }).waitFor();
  expect(await titlesIn(page, 'Needs you')).toEqual(['Newer']);
  await page.mouse.move(0, 0);
  await eventually(() => titlesIn(page, 'Needs you')).toEqual(['Older', 'Newer']);
});

test('when the collector goes the clocks stop, and when it is back nothing is missing or doubled', async (context) => {
  const collector = await startCollector();
  const { tap, turn } = await awaitingApproval(collector, 'Before', 'npm test');
  const now = await openPage(context, collector.signInUrl);
  const waterfall = await now.context().newPage();
  await waterfall.goto(`${collector.url}/turns/${turn.turnId}`);
  const rows = (text) => waterfall.getByRole('row').filter({ hasText: text });
  await rows('Waiting for approval').waitFor();

  await collector.kill();
  for (const page of [now, waterfall]) await page.getByText('Disconnected from the collector').waitFor();
  const stopped = await rows('Waiting for approval').innerText();
  await waterfall.waitForTimeout(400);
  expect(await rows('Waiting for approval').innerText()).toBe(stopped);

  await collector.restart();
  const atMs = Date.now();
  await collector.send(tap.batch([...turn.approve(atMs), ...turn.endCommand(atMs, 'npm test'), ...turn.end(atMs)]));
  await awaitingApproval(collector, 'After');

  await eventually(() => titlesIn(now, 'Needs you')).toEqual(['After']);
  await eventually(() => rows('Waiting for approval').innerText()).toContain('accept');
  expect(await rows('exec_command').count()).toBe(1);
  expect(await now.getByText('Disconnected').count()).toBe(0);
});

test('eight tabs stay live on one stream and notify once, also after the streaming tab closes', async (context) => {
  const collector = await startCollector();
  const first = await openPage(context, collector.signInUrl, { permissions: ['notifications'] });
  const profile = first.context();
  const notified = [];
  await profile.exposeFunction('notified', (title) => notified.push(title));
  await profile.addInitScript(() => {
    window.Notification = class {
      static permission = 'granted';
      static requestPermission = async () => 'granted';
      constructor(title) {
        window.notified(title);
      }
    };
  });
  await first.reload();
  await first.getByRole('button', { name: 'Desktop notifications' }).click();
  for (let count = 1; count <= 8; count++) {
    const tab = await profile.newPage();
    await tab.goto(collector.url);
    await tab.getByText('No live sessions').waitFor();
  }
  // Headless tabs are never hidden, so they are told that they are.
  for (const tab of profile.pages())
    await tab.evaluate(() => Object.defineProperty(document, 'hidden', { value: true }));
  const reconnected = profile.waitForEvent('response', (response) => response.url().endsWith('/api/live'));
  await profile.pages().at(-1).close();
  await reconnected;

  await awaitingApproval(collector, 'Wake up');
  for (const tab of profile.pages()) await eventually(() => tab.title()).toBe('(1) turnscope');
  await eventually(() => notified).toEqual(['Awaiting approval']);
});

test('500 live sessions make a bounded page, with their warnings', async (context) => {
  const collector = await startCollector();
  const atMs = Date.now() - 5000;
  await Promise.all(
    Array.from({ length: 500 }, (_, index) => {
      const turn = fakeTurn({ prompt: `Job ${index}.` });
      const limits = { type: 'rate-limits', atMs, windows: [{ name: 'primary', usedPercent: 93 }] };
      const events = [...turn.start(atMs), ...turn.usage(atMs, { input: 850 }, 1000), ...turn.askApproval(atMs, 'ls')];
      return collector.send(fakeTap().batch([...events, limits]));
    }),
  );
  const page = await openPage(context, collector.signInUrl);
  await page.getByRole('heading', { name: '500 need you' }).waitFor();
  expect(await page.locator('*').count()).toBeLessThan(2500);

  await page.keyboard.press('/');
  await page.keyboard.type('job 499.');
  await eventually(() => titlesIn(page, 'Live sessions')).toEqual(['Job 499.']);
  expect(await section(page, 'Live sessions').innerText()).toMatch(/Context 85%.*Rate limit 93%/s);
});

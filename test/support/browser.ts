// A real Chromium for a test file, and a fresh profile in it for each test.
import axe from 'axe-core';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, expect, onTestFinished, type TestContext } from 'vitest';
import { QUIET_CHROMIUM_FLAGS } from './chromium-flags.ts';
import { needProgram } from './programs.ts';

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

/** The test fails if a page logs an error, other than a request that failed, or asks another origin for anything. */
export async function openPage(context: TestContext, url: string, options: BrowserContextOptions = {}) {
  const executablePath =
    process.env.TURNSCOPE_CHROMIUM || needProgram(context, 'chromium', 'chromium-browser', 'google-chrome');
  browser ??= chromium.launch({ executablePath, args: QUIET_CHROMIUM_FLAGS });
  const profile = await (await browser).newContext({ viewport: { width: 1360, height: 860 }, ...options });
  const problems: string[] = [];
  const failedRequests: string[] = [];
  profile.on('weberror', (error) => problems.push(String(error.error().stack)));
  profile.on('console', (message) => {
    if (message.type() !== 'error') return;
    (message.text().startsWith('Failed to load resource') ? failedRequests : problems).push(message.text());
  });
  profile.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) problems.push(`Asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await profile.close();
    expect(problems).toEqual([]);
  });
  const page = await profile.newPage();
  await page.goto(url);
  return Object.assign(page, { failedRequests });
}

/** `expect.poll` with room for a busy machine. */
export const eventually = <Value>(read: () => Promise<Value> | Value) => expect.poll(read, { timeout: 30_000 });

export async function seriousAxeFindings(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>('axe.run({ resultTypes: ["violations"] })');
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}

import { readdirSync, readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { fakeTap, fakeTurn } from '../support/batches.ts';
import { openPage, seriousAxeFindings } from '../support/browser.ts';
import { startCollector } from '../support/collector.ts';
import { clientNamed, endedTurn } from './scenes.ts';

const markup = (place) => `<i data-injected>${place}</i>`;

test.for([
  ['light', { width: 1360, height: 860 }],
  ['dark', { width: 390, height: 800 }],
])(
  'in the %s theme every view keeps markup as text, fits %j and passes axe',
  async ([colorScheme, viewport], context) => {
    const collector = await startCollector();
    const [tap, turn, atMs] = [fakeTap(), fakeTurn({ prompt: markup('prompt') }), Date.now() - 5000];
    await collector.send(
      tap.batch([
        clientNamed(markup('client'), atMs),
        { type: 'anomaly', atMs, detail: 'a line that is not JSON', count: 1 },
        ...turn.start(atMs),
        ...turn.askApproval(atMs + 500, markup('command')),
      ]),
    );
    await endedTurn(collector, 'Failed', 60_000, 3000, { kind: 'usageLimitExceeded' });
    const page = await openPage(context, collector.signInUrl, { colorScheme, viewport });

    for (const [path, ...texts] of [
      ['/', markup('prompt'), markup('command'), markup('client')],
      [`/turns/${turn.turnId}`, markup('prompt'), markup('command'), markup('client')],
      [`/threads/${turn.threadId}`, markup('prompt'), markup('client')],
      [`/sessions/${tap.session.id}`, markup('client'), 'turn/start'],
      ['/history', markup('prompt')],
      ['/latency', 'Turn duration'],
      ['/signals', 'Protocol anomaly'],
    ]) {
      await page.goto(collector.url + path);
      for (const text of texts) await page.getByText(text).filter({ visible: true }).first().waitFor();
      expect(await page.locator('[data-injected]').count(), path).toBe(0);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), path).toBeLessThanOrEqual(viewport.width);
      expect(await seriousAxeFindings(page), path).toEqual([]);
    }

    await page.keyboard.press('?');
    await page.getByRole('dialog', { name: 'Keyboard shortcuts' }).waitFor();
    expect(page.failedRequests).toEqual([]);
  },
);

test('all of the script, charts included, is under 100 KB gzipped', () => {
  const assets = new URL('../../dist/dashboard/assets/', import.meta.url);
  const scripts = readdirSync(assets).filter((name) => name.endsWith('.js'));
  const bytes = scripts.reduce((sum, name) => sum + gzipSync(readFileSync(new URL(name, assets))).length, 0);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(100_000);
});

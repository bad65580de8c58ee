// The dashboard in a real Chromium.
import { execSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { gzipSync } from 'node:zlib';
import { chromium } from 'playwright-core';
import { QUIET_CHROMIUM_FLAGS } from '../support/chromium-flags.ts';
import { built, start, startCollector } from './collector.ts';
import { eventually, interleaved, percentile, repeated, report, timedMs } from './measure.ts';
import { hasJaeger, inChunks, startJaeger, zipkinTrace } from './stores.ts';
import { openSessions, stream } from './streaming.ts';
import { toolsFor, workload } from './workload.ts';

/** In a fresh profile, so that nothing is cached. */
async function timeOpening(browser, url, rowSelector) {
  const page = await browser.newPage();
  const openMs = await timedMs(async () => {
    await page.goto(url, { waitUntil: 'commit' });
    // Polled on each frame: waitForSelector backs off to half a second.
    await page.waitForFunction((selector) => document.querySelectorAll(selector).length > 5, rowSelector, {
      timeout: 60_000,
    });
  });
  await page.close();
  return { openMs };
}

async function openingTurns(browser, collector) {
  const jaeger = hasJaeger && (await startJaeger());
  const { session, hex } = workload(3);
  for (const spans of [1000, 10_000, 50_000]) {
    const tap = session(Date.now() - 600_000, 0.002);
    const turnId = tap.startTurn();
    for (let index = 0; index < toolsFor(spans); index++) {
      tap.tool(index % 500 === 1);
      if (index % 100 === 0) await collector.send(tap.batch());
    }
    tap.close();
    await collector.send(tap.batch());
    const contenders = {
      ours: () =>
        timeOpening(
          browser,
          `${collector.url}/turns/${turnId}#token=${collector.readToken}`,
          '[role=treegrid] [role=row]',
        ),
    };
    if (jaeger) {
      const [trace, before] = [zipkinTrace(hex, spans), await jaeger.stored()];
      for (const chunk of inChunks(trace, 1000)) await jaeger.send(jaeger.encode(chunk));
      await eventually(async () => (await jaeger.stored()) >= before + spans);
      contenders.jaeger = () => timeOpening(browser, `${jaeger.url}/trace/${trace[0].traceId}`, '.span-row');
    }
    const times = await interleaved(5, contenders);
    report(
      `Open a turn of ${spans.toLocaleString('en')} spans in a new tab`,
      times.ours.openMs,
      'ms',
      jaeger ? { against: 'Jaeger', baseline: times.jaeger.openMs, atMost: 0.5 } : {},
    );
  }
  await jaeger?.kill?.();
}

async function firstLoad(browser, collector) {
  const page = await browser.newPage();
  const scripts = [];
  page.on('response', (response) => response.request().resourceType() === 'script' && scripts.push(response.body()));
  await page.goto(`${collector.url}/#token=${collector.readToken}`);
  await sleep(1000);
  const bytes = (await Promise.all(scripts)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  report('First page load: gzipped script', bytes / 1000, 'KB', { atMost: 100 });
  return page;
}

/** From an approval request passing a real tap, with `cat` as the server, to the frame after it is in the page. */
async function wireToScreen(page, collector) {
  const samples = 100;
  const streaming = stream(collector, await openSessions(collector, 200), 30);
  const tap = start([process.execPath, built('turnscope'), 'wrap', '--', 'cat'], { TURNSCOPE_HOME: collector.home });
  tap.child.stdout.resume();
  const say = (message) => tap.child.stdin.write(`${JSON.stringify(message)}\n`);
  const inTurn = { threadId: 'thread', turnId: 'turn' };
  say({ method: 'turn/started', params: { threadId: 'thread', turn: { id: 'turn' } } });
  await sleep(2000);
  const delaysMs = await repeated(samples, async (id) => {
    const command = `probe-${id}-end`;
    await page.evaluate((text) => {
      window.shownAtMs = new Promise((resolve) => {
        const observer = new MutationObserver(() => {
          if (!document.body.textContent.includes(text)) return;
          observer.disconnect();
          requestAnimationFrame(() => resolve(Date.now()));
        });
        observer.observe(document.body, { subtree: true, childList: true, characterData: true });
      });
    }, command);
    const sentAtMs = Date.now();
    say({ method: 'item/commandExecution/requestApproval', id, params: { ...inTurn, command } });
    const delayMs = (await page.evaluate(() => window.shownAtMs)) - sentAtMs;
    say({ method: 'serverRequest/resolved', params: { threadId: 'thread', requestId: id } });
    await sleep(100 + (id % 7) * 13);
    return delayMs;
  });
  report('Wire to screen, p95, with 200 sessions streaming', percentile(delaysMs, 95), 'ms', { atMost: 100 });
  await Promise.all([streaming, tap.kill()]);
}

export async function page() {
  const executablePath = process.env.TURNSCOPE_CHROMIUM ?? execSync('command -v chromium', { encoding: 'utf8' }).trim();
  const browser = await chromium.launch({ executablePath, args: QUIET_CHROMIUM_FLAGS });
  const [first, second] = [await startCollector(), await startCollector()];
  await openingTurns(browser, first);
  await wireToScreen(await firstLoad(browser, second), second);
  await Promise.all([browser.close(), first.kill(), second.kill()]);
}

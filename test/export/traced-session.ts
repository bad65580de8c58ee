// A real Codex behind the built tap, doing a little of everything that the export describes.
import { COMMAND_APPROVAL, NEEDS_APPROVALS } from '../support/codex-session.ts';
import type { Collector } from '../support/collector.ts';
import { escalated, say, step } from '../support/model-script.ts';
import { endedTurn } from '../support/traced-codex.ts';

/** Two model calls, with an approved command between them. Gives the turn once the collector has stored it. */
export async function runApprovedTurn(collector: Collector, codex, prompt: string, extra?: object) {
  const threadId = await codex.startThread(NEEDS_APPROVALS);
  const turnId = await codex.startTurn(threadId, prompt, [step(50, escalated('true')), step(50, say('Done.'))], extra);
  const approval = await codex.client.next(COMMAND_APPROVAL, (params) => params.turnId === turnId);
  codex.client.send({ id: approval.id, result: { decision: 'accept' } });
  await codex.turnEnd(turnId);
  return endedTurn(collector, turnId);
}

export async function scrape(collector: Collector) {
  return (await collector.request('/metrics', undefined, collector.sendToken)).text();
}

// Clocks, process figures and the printed table. Process figures come from /proc, so the benchmark needs Linux.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export const percentile = (values, percent) =>
  values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
export const median = (values) => percentile(values, 50);

export async function timedMs(work) {
  const startMs = performance.now();
  await work();
  return performance.now() - startMs;
}

export async function repeated(times, work) {
  const results = [];
  for (let index = 0; index < times; index++) results.push(await work(index));
  return results;
}

/** Takes turns, so that a busy moment on the machine hits every contender alike. Gives each figure's median. */
export async function interleaved(rounds, contenders) {
  const runs = await repeated(rounds, async () => {
    const round = {};
    for (const [name, run] of Object.entries(contenders)) round[name] = await run();
    return round;
  });
  const mediansOf = (name) =>
    Object.fromEntries(
      Object.keys(runs[0][name]).map((figure) => [figure, median(runs.map((run) => run[name][figure]))]),
    );
  return Object.fromEntries(Object.keys(contenders).map((name) => [name, mediansOf(name)]));
}

export async function eventually(check, limitMs = 90_000) {
  for (const endMs = Date.now() + limitMs; Date.now() < endMs; await sleep(20))
    if (await check().catch(() => false)) return;
  throw new Error(`gave up waiting for ${check}`);
}

export const peakMb = (pid) => Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;

/** The share of one core that a process, with all its threads, uses while `work` runs. */
export async function coreShare(pid, work) {
  const cpuMs = () => {
    const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
    return 10 * (Number(fields[11]) + Number(fields[12]));
  };
  const beforeMs = cpuMs();
  const wallMs = await timedMs(work);
  return (cpuMs() - beforeMs) / wallMs;
}

const rounded = (value) => Number(value.toPrecision(3)).toLocaleString('en');

/** `atMost` and `atLeast` bound the ratio to the baseline where there is one, and else the figure itself. */
export function report(what, ours, unit, { against, baseline, atMost, atLeast } = {}) {
  const judged = baseline === undefined ? ours : ours / baseline;
  const suffix = baseline === undefined ? ` ${unit}` : 'x';
  const target = atMost ?? atLeast;
  const isMet = atMost === undefined ? judged >= atLeast : judged <= atMost;
  const cells = [
    what.padEnd(58),
    `${rounded(ours)} ${unit}`.padEnd(16),
    (baseline === undefined ? '' : `${rounded(judged)}x ${against} (${rounded(baseline)})`).padEnd(40),
    target === undefined ? '' : `${isMet ? 'met' : 'MISSED'}: ${atMost === undefined ? '>=' : '<='} ${target}${suffix}`,
  ];
  console.log(cells.join(' ').trimEnd());
}

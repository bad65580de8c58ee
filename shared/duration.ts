const UNITS: [pattern: RegExp, unitMs: number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
  [/^(w|weeks?)$/, 604_800_000],
];
const TERM = /(\d+(?:\.\d+)?|\.\d+)\s*([a-z]+)\s*/gy;

/** Reads `5m`, `300 S` or `1h30m`. A bare number other than 0 gives null, since it could mean any unit. */
export function parseDurationMs(text: string): number | null {
  const typed = text.trim().toLowerCase();
  if (typed === '0') return 0;
  let totalMs = 0;
  let readChars = 0;
  for (const [term, amount, unit = ''] of typed.matchAll(TERM)) {
    const unitMs = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
    if (!unitMs) return null;
    totalMs += Number(amount) * unitMs;
    readChars += term.length;
  }
  return readChars > 0 && readChars === typed.length ? Math.round(totalMs) : null;
}

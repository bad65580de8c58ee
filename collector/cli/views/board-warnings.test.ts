import { expect, test } from 'vitest';
import { boardWarnings } from './board-warnings.ts';

const NOW_MS = 10_000_000;
const session = { client: 'editor', host: 'devbox', label: null, rateLimits: [], signals: [], noContactSinceMs: null };
const health = {
  storeError: null,
  export: { endpoint: 'http://tempo:4318', backlogSpans: 0, lostSpans: 0, lastError: null },
};
const warningsOf = (changes) => boardWarnings({ nowMs: NOW_MS, sessions: [session], threads: [], health, ...changes });

test('a healthy board has no warning, nor has a rate limit that has since reset', () => {
  const rateLimits = [{ name: 'primary', usedPercent: 100, resetsAtMs: NOW_MS - 1 }];
  expect(warningsOf({})).toEqual([]);
  expect(warningsOf({ sessions: [{ ...session, rateLimits }] })).toEqual([]);
});

test('a session that has gone quiet says for how long and where it runs', () => {
  expect(warningsOf({ sessions: [{ ...session, noContactSinceMs: NOW_MS - 90_000 }] })).toEqual([
    expect.stringMatching(/^No contact for 1m 30s.*editor on devbox/),
  ]);
});

test("the collector's own troubles are shown with their causes", () => {
  const exported = {
    ...health.export,
    backlogSpans: 12,
    lostSpans: 1,
    lastError: { message: 'HTTP 503', atMs: NOW_MS - 5000 },
  };
  expect(warningsOf({ health: { storeError: 'disk full', export: exported } })).toEqual([
    expect.stringMatching(/store cannot be written.*disk full/),
    'The export to http://tempo:4318 failed 5.0s ago, with 12 spans waiting: HTTP 503',
    '1 span never reached the tracing backend.',
  ]);
});

import { expect, test } from 'vitest';
import peers from '../../../test/peers/package.json' with { type: 'json' };
import { judgeSchema, KNOWN_CODEX } from './codex.ts';

const levelsOf = (version, findings) =>
  judgeSchema(version, { missing: [], unconsideredAsks: [], unconsideredItemTypes: [], ...findings }).map(
    ({ level }) => level,
  );

test('the newest known Codex is the one that the tests run', () => {
  expect(KNOWN_CODEX.newest).toBe(peers.dependencies['@openai/codex']);
});

test('a gap in the schema needs fixing unless a supported Codex simply predates it', () => {
  const missing = ['Turn.rootTurnId'];
  expect(levelsOf('0.99.0', { missing })).toEqual(['fix']);
  expect(levelsOf('0.141.0', { missing })).toEqual(['note']);
  expect(levelsOf('0.1000.0', { missing })).toEqual(['fix']);
  expect(levelsOf('1.0.0', { unconsideredItemTypes: ['hologram'] })).toEqual(['ok', 'note']);
});

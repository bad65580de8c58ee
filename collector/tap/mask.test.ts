import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/limits.ts';
import { maskedPreview } from './mask.ts';

const SECRET = 'Zq7x'.repeat(6);

test.each([
  [`curl -H "Authorization: Bearer ${SECRET}" example.com`, 'curl -H "Authorization: Bearer ***" example.com'],
  [`curl -H 'authorization: Basic ${SECRET}=='`, "curl -H 'authorization: Basic ***'"],
  [`curl -H 'X-Api-Key: ${SECRET}'`, "curl -H 'X-Api-Key: ***'"],
  [`curl -H 'Cookie: a=1; session=${SECRET}'`, "curl -H 'Cookie: ***'"],
  [`curl -u admin:${SECRET} example.com`, 'curl -u admin:*** example.com'],
  [`use bearer ${SECRET}`, 'use bearer ***'],
  [`KEY=${SECRET} make`, 'KEY=*** make'],
  [`export DB_PASSWORD="two ${SECRET}" && ls`, 'export DB_PASSWORD=*** && ls'],
  [`SECRET_KEY_BASE=${SECRET}`, 'SECRET_KEY_BASE=***'],
  [`bash -c 'TOKEN='"'"'${SECRET}'"'"' make'`, "bash -c 'TOKEN=*** make'"],
  [`{"apiKey": "${SECRET}", "n": 1}`, '{"apiKey": ***, "n": 1}'],
  [`password: ${SECRET}`, 'password: ***'],
  [`my password is ${SECRET}`, 'my password is ***'],
  [`login --api-key ${SECRET} --yes`, 'login --api-key *** --yes'],
  [`mysql -u root -p${SECRET} shop`, 'mysql -u root -p*** shop'],
  [`aws configure set aws_secret_access_key ${SECRET}`, 'aws configure set aws_secret_access_key ***'],
  [`psql postgres://app:p@${SECRET}@db/shop`, 'psql postgres://app:***@db/shop'],
  [`git clone https://${SECRET}@example.com/a`, 'git clone https://***@example.com/a'],
  [`https://example.com/?access_token=${SECRET}&page=2`, 'https://example.com/?access_token=***&page=2'],
  [`try sk-proj-${SECRET} or ghp_${SECRET}`, 'try *** or ***'],
  [`AKIA${'Q'.repeat(16)} eyJ${SECRET}.${SECRET}.${SECRET}`, '*** ***'],
  [`a -----BEGIN RSA PRIVATE KEY-----\n${SECRET}\n-----END RSA PRIVATE KEY----- b`, 'a *** b'],
])('masks %j', (text, expected) => {
  expect(maskedPreview(text)).toBe(expected);
});

test.each([
  'git checkout 4bf92f3577b34da6a3ce929d0e0e4736 && mkdir -p src/task-runner-with-a-long-name',
  'curl http://localhost:3000/users/@me',
  'Why does the token count differ when key == null?',
  'docker run -u 1000:1000 node',
  'MAX_TOKENS=100 npm test',
])('leaves %j alone', (text) => {
  expect(maskedPreview(text)).toBe(text);
});

test('no part of a secret shows, wherever the cut falls', () => {
  const longKey = `-----BEGIN PRIVATE KEY-----${'k'.repeat(3800)}-----END PRIVATE KEY-----`;
  for (const head of ['', longKey]) {
    for (let padding = 0; padding < 450; padding++) {
      for (const secret of [`ghp_${SECRET}`, `https://me:${SECRET}@example.com`]) {
        const preview = maskedPreview(`${head}${'.'.repeat(padding)} ${secret} ${'.'.repeat(500)}`);
        expect(preview).not.toContain('Z');
        expect(preview.length).toBeLessThanOrEqual(LIMITS.previewChars);
      }
    }
  }
});

test.each(['key', '://a:', '-', 'eyJ', '-----BEGIN ', 'mysql ', '😀'])(
  'megabytes of %j are cut to a well-formed preview',
  (unit) => {
    const preview = maskedPreview(unit.repeat(3_000_000));
    expect(preview.length).toBeLessThanOrEqual(LIMITS.previewChars);
    expect(preview.isWellFormed()).toBe(true);
  },
);

import { existsSync } from 'node:fs';
import { devNull } from 'node:os';
import { expect, test } from 'vitest';
import { readExportSettings } from '../../collector/export/export-settings.ts';
import { PROJECT_ROOT } from '../support/paths.ts';
import { runProcess } from '../support/processes.ts';
import { needProgram } from '../support/programs.ts';

const TOKENS = { TURNSCOPE_READ_TOKEN: 'r'.repeat(16), TURNSCOPE_SEND_TOKEN: 's'.repeat(16) };

const composeConfig = (context, env) =>
  runProcess([needProgram(context, 'docker-compose'), '--env-file', devNull, 'config', '--format', 'json'], {
    cwd: PROJECT_ROOT,
    env,
  });

test('the stack is pinned, published on loopback only, and mounts files that exist', async (context) => {
  const { code, stdout, stderr } = await composeConfig(context, TOKENS);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  const { services } = JSON.parse(stdout);
  const all = (field) => Object.values(services).flatMap((service) => service[field] ?? []);

  expect(all('image').filter((image) => !/:v?\d+\.\d+\.\d+$/.test(image))).toEqual([]);
  expect(new Set(all('ports').map((port) => port.host_ip))).toEqual(new Set(['127.0.0.1']));
  expect(all('volumes').filter(({ type, source }) => type === 'bind' && !existsSync(source))).toEqual([]);
  const { traces, metrics } = readExportSettings(services.turnscope.environment);
  expect(Object.keys(services)).toEqual(expect.arrayContaining([traces.url.hostname, metrics.url.hostname]));
});

test.for(Object.keys(TOKENS))('the stack has no default for %s', async (name, context) => {
  const { code, stderr } = await composeConfig(context, { ...TOKENS, [name]: undefined });
  expect(code).not.toBe(0);
  expect(stderr).toContain(name);
});

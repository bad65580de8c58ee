import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createApp } from '../../collector/http/app.ts';
import { startCollector } from '../support/collector.ts';
import { PROJECT_ROOT } from '../support/paths.ts';
import { bearer, rawRequest } from './raw-request.ts';

const OPEN_TO_ALL = ['GET /healthz', 'GET /*', 'GET /assets/*'];

/** From the app itself, so that a new route is checked without anyone listing it. */
function routesOfApp() {
  const access = { readToken: 'read', sendToken: 'send', allowedHosts: [] };
  const { routes } = createApp({ engine: {}, access, dashboardFolder: PROJECT_ROOT });
  // What is registered for every method and every path is middleware.
  const names = new Set(routes.map(({ method, path }) => `${method} ${path}`).filter((name) => name !== 'ALL /*'));
  return [...names].map((name) => {
    const [method, pattern] = name.split(' ');
    return { name, method: method === 'ALL' ? 'PUT' : method, path: pattern.replace(/:\w+|\*/g, 'x') };
  });
}

test('every route refuses a missing or wrong token, a foreign Host and a foreign Origin', async () => {
  const { url, readToken, sendToken, process: server } = await startCollector();
  const routes = routesOfApp();
  expect(routes.map(({ name }) => name)).toEqual(expect.arrayContaining([...OPEN_TO_ALL, 'POST /api/stop']));

  for (const { name, method, path } of routes) {
    const [right, other] = path.startsWith('/v1/') ? [sendToken, readToken] : [readToken, sendToken];
    const statusWith = async (headers, target = path) => {
      const response = await rawRequest(url, target, { method, headers });
      // A cookie would go to every other server on this host, whatever its port.
      expect(Object.keys(response.headers).join(), name).not.toMatch(/set-cookie|access-control/);
      return response.status;
    };
    for (const host of ['evil.example', 'localhost.evil.example', '127.0.0.1.evil.example:7420'])
      expect(await statusWith({ ...bearer(right), host }), `${name} ${host}`).toBe(403);
    for (const origin of ['https://evil.example', 'null', 'http://127.0.0.1:1'])
      expect(await statusWith({ ...bearer(right), origin }), `${name} ${origin}`).toBe(403);
    if (OPEN_TO_ALL.includes(name)) continue;

    for (const headers of [{}, bearer(''), bearer(`${right}0`), bearer(right.slice(1)), { cookie: `token=${right}` }])
      expect(await statusWith(headers), name).toBe(401);
    expect(await statusWith({}, `${path}?token=${right}`), name).toBe(401);
    expect(await statusWith(bearer(other)), name).toBe(path === '/metrics' ? 200 : 401);
    if (path !== '/api/stop')
      expect([401, 403, 500], name).not.toContain(await statusWith({ ...bearer(right), origin: url }));
  }
  expect(server.output.stderr).toBe('');
});

test('no spelling of a path gets past the token or out of the page, which has a strict policy', async () => {
  const { url, home } = await startCollector();
  const get = (path) => rawRequest(url, path, { method: 'GET' });
  const page = await get('/');
  const spellings = ['//api/now', '/API/now', '/%61pi/now', '/assets/../api/now', '/api%2fnow', '/healthz/../api/now'];
  for (const path of [
    ...spellings,
    '/../turnscope.js',
    '/..%2fturnscope.js',
    '/assets/%2e%2e/%2e%2e/turnscope.js',
    '/%00',
  ]) {
    const { status, text } = await get(path);
    expect([400, 401, 404].includes(status) || text === page.text, path).toBe(true);
  }

  const policy = page.headers['content-security-policy'];
  for (const directive of ["default-src 'none'", "script-src 'self';", "connect-src 'self';", "frame-ancestors 'none'"])
    expect(policy).toContain(directive);
  expect(policy).not.toMatch(/unsafe|\*/);
  expect(page.headers['referrer-policy']).toBe('no-referrer');

  expect(statSync(home).mode & 0o777).toBe(0o700);
  for (const name of readdirSync(home).filter((name) => name.endsWith('.json')))
    expect(statSync(join(home, name)).mode & 0o777, name).toBe(0o600);
});

test('TURNSCOPE_PUBLIC_URL is in the sign-in link, and is allowed as Host and Origin', async () => {
  const origin = 'https://turnscope.example.com';
  const collector = await startCollector({ env: { TURNSCOPE_PUBLIC_URL: `${origin}/` } });
  const link = `${origin}/#token=${collector.readToken}\n`;
  expect(collector.process.output.stdout).toContain(link);
  expect((await collector.cli('open', '--print')).stdout).toBe(link);
  const headers = { ...bearer(collector.readToken), host: 'turnscope.example.com', origin };
  expect((await rawRequest(collector.url, '/api/now', { method: 'GET', headers })).status).toBe(200);
});

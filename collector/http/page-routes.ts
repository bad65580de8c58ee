import { serveStatic } from '@hono/node-server/serve-static';
import { Hono } from 'hono';
import { secureHeaders } from 'hono/secure-headers';
import type { Env } from './input.ts';

const SELF = ["'self'"];
const NONE = ["'none'"];

export function pageRoutes(dashboardFolder: string): Hono<Env> {
  const policy = secureHeaders({
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      imgSrc: [...SELF, 'data:'],
      connectSrc: SELF,
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
    // It would hold every other server on the same host name to HTTPS.
    strictTransportSecurity: false,
  });
  return new Hono<Env>()
    .use(policy, async (context, next) => {
      await next();
      // An asset's name changes with its content.
      const isAsset = context.res.ok && context.req.path.startsWith('/assets/');
      context.header('cache-control', isAsset ? 'public, max-age=31536000, immutable' : 'no-cache');
    })
    .get('*', serveStatic({ root: dashboardFolder }))
    .get('/assets/*', (context) => context.notFound())
    .get('*', serveStatic({ root: dashboardFolder, path: 'index.html' }));
}

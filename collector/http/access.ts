import { hash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { HTTPException } from 'hono/http-exception';

export type Access = {
  readToken: string;
  sendToken: string;
  /** Lower-case host names, besides loopback. */
  allowedHosts: string[];
  /** Where a proxy in front serves the page. */
  publicOrigin?: string;
};

const HOST_NAME = /^(\[[0-9a-f:.]+\]|[^:]+)(?::\d+)?$/;
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])$/;

/**
 * A foreign Host is how DNS rebinding shows, and a foreign Origin is another site's script.
 * Any port will do in Host, since an SSH tunnel changes it.
 */
export function sameSiteOnly({ allowedHosts, publicOrigin }: Access): MiddlewareHandler {
  return (context, next) => {
    const host = context.req.header('host')?.toLowerCase() ?? '';
    const name = HOST_NAME.exec(host)?.[1] ?? '';
    if (!LOOPBACK.test(name) && !allowedHosts.includes(name)) {
      throw new HTTPException(403, { message: 'This host name is not allowed. Add it to TURNSCOPE_ALLOWED_HOSTS.' });
    }
    const origin = context.req.header('origin')?.toLowerCase();
    if (
      origin !== undefined &&
      origin !== `http://${host}` &&
      origin !== `https://${host}` &&
      origin !== publicOrigin
    ) {
      throw new HTTPException(403, { message: 'Requests from other origins are not allowed.' });
    }
    return next();
  };
}

// Equal lengths, so that the comparison takes the same time for any guess.
const digest = (token: string): Buffer => hash('sha256', token, 'buffer');

export function requireToken(tokens: string[], advice: string): MiddlewareHandler {
  const accepted = tokens.map(digest);
  return (context, next) => {
    const offered = digest(/^bearer +(\S+)$/i.exec(context.req.header('authorization') ?? '')?.[1] ?? '');
    if (accepted.some((token) => timingSafeEqual(token, offered))) return next();
    context.header('www-authenticate', 'Bearer');
    throw new HTTPException(401, { message: `The token is missing or wrong. ${advice}` });
  };
}

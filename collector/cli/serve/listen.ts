import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import { HEARTBEAT_MS } from '../../../shared/delivery.ts';
import { UserError } from '../../../shared/user-error.ts';

/** Room for every tap on a busy machine to reconnect at once after a restart. */
const BACKLOG = 4096;
const WILDCARDS: Record<string, string> = { '0.0.0.0': '127.0.0.1', '::': '127.0.0.1' };

export async function listen(host: string, port: number): Promise<{ server: Server; url: string }> {
  // Longer than a heartbeat, so that a quiet tap keeps its connection.
  const server = createServer({ keepAliveTimeout: 3 * HEARTBEAT_MS, requestTimeout: 60_000 });
  try {
    await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    throw new UserError(
      code === 'EADDRINUSE'
        ? `Port ${port} on ${host} is in use. Stop what holds it, or choose another with --port.`
        : `Cannot listen on ${host} port ${port} (${message}). Check --host and --port.`,
    );
  }
  const name = WILDCARDS[host] ?? (isIPv6(host) ? `[${host}]` : host);
  return { server, url: `http://${name}:${(server.address() as AddressInfo).port}` };
}

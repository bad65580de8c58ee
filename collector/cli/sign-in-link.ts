import type { CollectorFile } from '../home/collector-address.ts';

/** `collector.json` in full. `publicUrl` is where browsers reach the collector, if not at `url`. */
export type PublishedAddress = CollectorFile & { publicUrl?: string };

/** The token is in the fragment, which a browser sends to no server and so leaves in no log. */
export const signInLink = (url: string, readToken: string): string => `${url}/#token=${encodeURIComponent(readToken)}`;

// `npm run bench [PART…]` measures the built product beside its baselines. docs/performance.md explains each figure.
import { cpus, totalmem } from 'node:os';
import { history } from './history.ts';
import { ingest } from './ingest.ts';
import { live } from './live.ts';
import { page } from './page.ts';
import { hasJaeger } from './stores.ts';
import { tap } from './tap.ts';

const PARTS = { tap, ingest, page, live, history };
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
const unknown = names.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`No part is called ${unknown}. Choose from ${Object.keys(PARTS).join(', ')}.`);

process.on('SIGINT', () => process.exit(130));
console.log(`${cpus().length} x ${cpus()[0].model}, ${Math.round(totalmem() / 2 ** 30)} GiB, Node ${process.version}`);
if (!hasJaeger) console.log('To compare with Jaeger, set PEER_BIN to a folder that holds jaeger-all-in-one.');
for (const name of names) await PARTS[name]();
process.exit();

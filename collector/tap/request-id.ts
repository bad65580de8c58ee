import { membersOf } from './json-members.ts';
import { cut } from './wire-values.ts';

/** Leaves room for a digest within `LIMITS.nameChars`. */
const WHOLE_ID_CHARS = 200;

/** Node's crypto module is loaded on first use, which keeps it out of the tap's start-up. */
export function digestOf(text: string): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', text).slice(0, 16);
}

/** An id as JSON text, or null for one that Codex does not take. `source` is the frame's own spelling of it. */
export function requestIdOf(id: unknown, source: string): string | null {
  if (typeof id === 'string') {
    const json = JSON.stringify(id);
    return json.length <= WHOLE_ID_CHARS ? json : `${cut(json, WHOLE_ID_CHARS)}${digestOf(json)}"`;
  }
  if (!/^(0|-?[1-9]\d{0,18})$/.test(source)) return null;
  return Number.isSafeInteger(id) || BigInt.asIntN(64, BigInt(source)) === BigInt(source) ? source : null;
}

/** Codex spells ids plainly, so its frames are searched only for an id that parsing has rounded. */
export function serverFrameIdOf(id: unknown, frame: Buffer): string | null {
  if (typeof id !== 'number' || Number.isSafeInteger(id)) return requestIdOf(id, typeof id === 'number' ? `${id}` : '');
  const member = membersOf(frame).findLast(({ key }) => key === 'id');
  return requestIdOf(id, frame.toString('latin1', member?.valueStart, member?.end));
}

/** `0` for `"0"`, and the reverse. */
export function inOtherType(id: string): string {
  return id.startsWith('"') ? id.slice(1, -1) : `"${id}"`;
}

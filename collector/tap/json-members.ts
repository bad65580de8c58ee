/** Byte offsets of one `"key": value` in an object. */
export type Member = { key: string; start: number; valueStart: number; end: number };

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const CLOSE_BRACE = 0x7d;
const COMMA = 0x2c;
const COLON = 0x3a;
const SPACE = 0x20;
const OPEN_BRACE = 0x7b;
const OPEN_BRACKET = 0x5b;
const CLOSE_BRACKET = 0x5d;

/**
 * Locates the top-level members of what `JSON.parse` has accepted as an object. Parsing alone will not do:
 * it rounds 64-bit ids, hides repeated keys, and cannot say where to splice.
 */
export function membersOf(json: Buffer): Member[] {
  const members: Member[] = [];
  let depth = 0;
  let key = '';
  let start = -1;
  let valueStart = -1;
  let end = 0;
  for (let at = 0; at < json.length; at++) {
    const byte = json[at] as number;
    if (byte <= SPACE || (byte === COLON && depth === 1)) continue;
    if (depth === 1 && (byte === COMMA || byte === CLOSE_BRACE)) {
      if (start >= 0) members.push({ key, start, valueStart, end });
      start = valueStart = -1;
      continue;
    }
    if (start >= 0 && valueStart < 0) valueStart = at;
    if (byte === QUOTE) {
      const opening = at;
      for (at++; at < json.length && json[at] !== QUOTE; at++) if (json[at] === BACKSLASH) at++;
      if (start < 0) {
        start = opening;
        key = keyAt(json, opening, at);
      }
    } else if (byte === OPEN_BRACE || byte === OPEN_BRACKET) depth++;
    else if (byte === CLOSE_BRACE || byte === CLOSE_BRACKET) depth--;
    end = at + 1;
  }
  return members;
}

function keyAt(json: Buffer, opening: number, closing: number): string {
  const quoted = json.toString('latin1', opening, closing + 1);
  return quoted.includes('\\') ? JSON.parse(quoted) : quoted.slice(1, -1);
}

/** Gives `key` this value, once, and leaves every other byte as it was. */
export function withMember(json: Buffer, members: Member[], key: string, valueJson: string): Buffer {
  const kept = members.findLast((member) => member.key === key);
  if (!kept) {
    const end = (members.at(-1) as Member).end;
    const addition = `,"${key}":${valueJson}`;
    const spliced = Buffer.allocUnsafe(json.length + Buffer.byteLength(addition));
    spliced.set(json);
    spliced.copyWithin(spliced.length - (json.length - end), end, json.length);
    spliced.write(addition, end);
    return spliced;
  }
  const parts: Buffer[] = [];
  let from = 0;
  members.forEach((member, index) => {
    if (member.key !== key || member === kept) return;
    parts.push(json.subarray(from, member.start));
    from = (members[index + 1] as Member).start;
  });
  parts.push(json.subarray(from, kept.valueStart), Buffer.from(valueJson), json.subarray(kept.end));
  return Buffer.concat(parts);
}

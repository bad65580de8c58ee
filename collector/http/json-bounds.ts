import { LIMITS } from '../../shared/limits.ts';

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
/** Setting this bit makes a square bracket the curly one of the same side. */
const CURLY = 0x20;
const OPEN = 0x7b;
const CLOSE = 0x7d;

/**
 * Names the limit that a JSON text is over, without parsing it: parsed, a text of nothing but brackets takes
 * some thirty times its size. What it says of a text that is not JSON does not matter.
 */
export function exceededJsonLimit(json: Uint8Array): string | undefined {
  const { length } = json;
  let depth = 0;
  let values = 0;
  for (let at = 0; at < length; at++) {
    let byte = json[at] as number;
    if (byte === QUOTE) {
      do {
        byte = json[++at] as number;
        if (byte === BACKSLASH) at++;
      } while (byte !== QUOTE && at < length);
    } else if (byte === COMMA) values++;
    else if ((byte | CURLY) === CLOSE) depth--;
    else if ((byte | CURLY) === OPEN) {
      values++;
      if (++depth > LIMITS.jsonDepth) return `${LIMITS.jsonDepth} levels of nesting`;
    }
  }
  return values > LIMITS.jsonValues ? `${LIMITS.jsonValues} JSON values` : undefined;
}

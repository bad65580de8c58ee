import { LIMITS } from '../../shared/limits.ts';
import { cut } from './wire-values.ts';

const MASK = '***';
/** Far enough past the cut that a secret which straddles it is seen whole; also what bounds the work. */
const WINDOW_CHARS = LIMITS.previewChars * 10;

/** A run of quotes is one level of shell quoting inside another. */
const VALUE = String.raw`(?:[\\"']{3,}\S*|\\?"[^"]*"?|'[^']*'?|[^\s"'&;|]+)`;
const SECRET_WORD = 'key|token|secret|passw(?:or)?d|passphrase|pass|pwd|credentials?|auth|signature|sig';

/** Each pattern's first group is kept and the rest is masked. */
const SECRETS = [
  /()-----BEGIN [A-Z0-9 ]{0,40}PRIVATE KEY[\s\S]*?(?:-----END [A-Z0-9 ]{0,40}-----|$)/g,
  /((?:authorization|cookie)\\?["']?\s{0,4}[:=]\s{0,4}\\?["']?(?:(?:bearer|basic|token) )?)[^"'\n]+/gi,
  /(\bbearer\s{1,4})[\w.~+/=-]{8,}/gi,
  /(:\/\/[^\s:/@]{0,256}:)[^\s/]{1,1024}(?=@)/g,
  /(:\/\/)[\w-]{20,1024}(?=@)/g,
  new RegExp(String.raw`((?:${SECRET_WORD})(?:[_-]\w{1,24})?\\?["']?\s{0,4}=\s{0,4})(?!=)${VALUE}`, 'gi'),
  new RegExp(
    String.raw`((?:[_-]key|(?:api|access|private|secret)key|token|secret|passw(?:or)?d|passphrase)\\?["']?\s{0,4}:\s{0,4})${VALUE}`,
    'gi',
  ),
  new RegExp(String.raw`((?:^|\s)--?(?:[a-z]{1,24}-){0,3}(?:${SECRET_WORD}|apikey)\s{1,4})(?!-)${VALUE}`, 'gi'),
  new RegExp(String.raw`(\b(?:password|passphrase) is:? |_(?:access_key|token|secret|password) )${VALUE}`, 'gi'),
  /(\s(?:-u|--user)[ =]?["']?[^\s:]{1,256}:)(?!\d+\s)[^\s"']+/g,
  new RegExp(String.raw`(\b(?:mysql\w{0,8}|mariadb|sshpass|docker login)\b[^\n|;&]{0,200}? -p ?)${VALUE}`, 'g'),
  /()\b(?:[sr]k[-_]|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|xapp-|npm_|hf_|pypi-|AIza|ya29\.|whsec_)[\w-]{16,}/g,
  /()\b(?:AKIA|ASIA)[A-Z0-9]{16}\b/g,
  /()(?<![\w-])eyJ[\w-]{8,}\.[\w.-]+/g,
  /(hooks\.slack\.com\/services\/)\S+/g,
];

/** Masks first, so that the cut cannot hide a secret from its pattern. */
export function maskedPreview(text: string): string {
  const isPartial = text.length > WINDOW_CHARS;
  let masked = cut(text, WINDOW_CHARS);
  for (const secret of SECRETS) masked = masked.replace(secret, `$1${MASK}`);
  // Masking may have pulled the window's edge, and half a secret with it, into view.
  if (isPartial) masked = masked.slice(0, Math.max(masked.length - LIMITS.previewChars, masked.lastIndexOf(MASK) + 3));
  masked = masked.trim();
  return isPartial || masked.length > LIMITS.previewChars ? `${cut(masked, LIMITS.previewChars - 1)}…` : masked;
}

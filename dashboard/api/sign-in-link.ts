/** The token in a sign-in link, or the text itself when it is a bare token. */
export function tokenIn(text: string): string | null {
  const typed = text.trim().replace(/^["'<]|["'>]$/g, '');
  const linked = /#token=([^&\s]*)/.exec(typed)?.[1];
  if (linked === undefined && typed.includes('://')) return null;
  const token = linked?.replace(/%([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(Number.parseInt(hex, 16))) ?? typed;
  // Anything else cannot go in a header.
  return /^[\x21-\x7e]+$/.test(token) ? token : null;
}

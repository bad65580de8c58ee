// Ids as people have them: shortened as `status` shows them, in any case, or inside a link from the page or an alert.
import { UserError } from '../../shared/user-error.ts';

const LINK = /^https?:\/\/.*\/(?:turn|thread|session)s\/([\w-]+)/i;
const RIVALS_SHOWN = 5;

export function readId(typed: string): string {
  const text = typed.trim();
  if (!text) throw new UserError('The id is empty. Give one that `turnscope status` shows.');
  return LINK.exec(text)?.[1] ?? text;
}

/** The first of those whose id is `typed`, or starts with it. Refuses a start that fits different ids. */
export function pickById<Item>(items: Item[], typed: string, idOf: (item: Item) => string): Item | undefined {
  const matches = items.filter((item) => idOf(item).toLowerCase().startsWith(typed.toLowerCase()));
  const exact = matches.find((item) => idOf(item) === typed);
  const ids = [...new Set(matches.map(idOf))];
  if (exact || ids.length <= 1) return exact ?? matches[0];
  const rivals = ids.slice(0, RIVALS_SHOWN).map((id) => `\n  ${id}`);
  throw new UserError(`"${typed}" fits several ids. Give more of one:${rivals.join('')}`);
}

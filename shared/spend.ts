import type { Spend } from './api.ts';
import type { Tokens } from './model.ts';

const NO_SPEND: Spend = { tokens: null, costUsd: null };

export const addTokens = (a: Tokens, b: Tokens): Tokens => ({
  input: a.input + b.input,
  cachedInput: a.cachedInput + b.cachedInput,
  output: a.output + b.output,
  reasoning: a.reasoning + b.reasoning,
});

/** One unknown price makes the sum's cost unknown, since a partial sum would read as the whole. */
export function addSpend(a: Spend, b: Spend): Spend {
  if (!a.tokens || !b.tokens) {
    const { tokens, costUsd } = a.tokens ? a : b;
    return { tokens, costUsd };
  }
  return {
    tokens: addTokens(a.tokens, b.tokens),
    costUsd: a.costUsd === null || b.costUsd === null ? null : a.costUsd + b.costUsd,
  };
}

export const totalSpend = (parts: readonly Spend[]): Spend => parts.reduce(addSpend, NO_SPEND);

export const cacheShare = ({ input, cachedInput }: Tokens): number | null => (input ? cachedInput / input : null);

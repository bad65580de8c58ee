import { calcPrice, type ModelPrice } from '@pydantic/genai-prices';
import type { EventOf } from '../../shared/events.ts';

/** Some prices depend on the time of day, and change on the half hour. */
const PRICE_PERIOD_MS = 30 * 60_000;
const REMEMBERED_PRICES = 1000;

// The library checks its data anew on each call, which would cost more than all else that is done for the call.
const prices = new Map<string, ModelPrice | null>();

function priceOf(model: string, atMs: number): ModelPrice | null {
  const key = `${Math.floor(atMs / PRICE_PERIOD_MS)} ${model}`;
  let price = prices.get(key);
  if (price === undefined) {
    if (prices.size >= REMEMBERED_PRICES) prices.clear();
    price = calcPrice({ input_tokens: 0 }, model, { timestamp: new Date(atMs) })?.model_price ?? null;
    prices.set(key, price);
  }
  return price;
}

/** A tier's rate applies to the whole of a call whose input is over the tier's start. */
function usdPerToken(perMillion: ModelPrice['input_mtok'] = 0, inputTokens: number): number {
  if (typeof perMillion === 'number') return perMillion / 1e6;
  return (perMillion.tiers.findLast(({ start }) => inputTokens > start)?.price ?? perMillion.base) / 1e6;
}

/** Null for a model with no known price per token. */
export function costOfCallUsd(model: string | null, usage: EventOf<'usage'>['last'], atMs: number): number | null {
  const price = model === null ? null : priceOf(model, atMs);
  if (price?.input_mtok === undefined) return null;
  const { input, cachedInput, cacheWrite, output } = usage;
  const { input_mtok, cache_read_mtok = input_mtok, cache_write_mtok = input_mtok, output_mtok } = price;
  return (
    Math.max(0, input - cachedInput - cacheWrite) * usdPerToken(input_mtok, input) +
    cachedInput * usdPerToken(cache_read_mtok, input) +
    cacheWrite * usdPerToken(cache_write_mtok, input) +
    output * usdPerToken(output_mtok, input)
  );
}

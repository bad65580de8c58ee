import { calcPrice } from '@pydantic/genai-prices';
import type { EventOf } from '../../shared/events.ts';

/** Per call, since a price can depend on the size of the call's input. Null for a model with no known price. */
export function costOfCallUsd(model: string | null, usage: EventOf<'usage'>['last'], atMs: number): number | null {
  // The library refuses cache counts that exceed the input.
  if (model === null || usage.cachedInput + usage.cacheWrite > usage.input) return null;
  const price = calcPrice(
    {
      input_tokens: usage.input,
      cache_read_tokens: usage.cachedInput,
      cache_write_tokens: usage.cacheWrite,
      output_tokens: usage.output,
    },
    model,
    { timestamp: new Date(atMs) },
  );
  return price?.total_price ?? null;
}

import { calcPrice, findProvider } from '@pydantic/genai-prices';
import { expect, test } from 'vitest';
import { START_MS } from '../../test/support/playback.ts';
import { costOfCallUsd } from './price.ts';

test.each(['openai', 'anthropic', 'google', 'deepseek'])(
  "each %s model costs what the library's own sum gives",
  (providerId) => {
    let priced = 0;
    for (const { id } of findProvider({ providerId }).models) {
      for (const input of [9000, 200_000, 272_000, 272_001]) {
        const ours = costOfCallUsd(
          id,
          { input, cachedInput: 4000, cacheWrite: 1000, output: 700, reasoning: 0 },
          START_MS,
        );
        if (ours === null) continue;
        const usage = { input_tokens: input, cache_read_tokens: 4000, cache_write_tokens: 1000, output_tokens: 700 };
        expect(ours, id).toBeCloseTo(calcPrice(usage, id, { timestamp: new Date(START_MS) }).total_price, 9);
        priced++;
      }
    }
    expect(priced).toBeGreaterThan(0);
  },
);

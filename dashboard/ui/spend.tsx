import type { VNode } from 'preact';
import type { Spend } from '../../shared/api.ts';
import type { Tokens } from '../../shared/model.ts';
import { cacheShare } from '../../shared/spend.ts';
import { Fact } from './layout.tsx';
import { COST_NOTE, formatEstimate, formatPercent, formatTokens, formatWhole } from './words.ts';

/** Headline figures, for a `dl.figures`. */
export function SpendFigures({ own, withSubAgents }: { own: Spend; withSubAgents: Spend | null }): VNode {
  const cached = own.tokens && cacheShare(own.tokens);
  return (
    <>
      <Fact name="Tokens" hint="Input and output">
        {formatTokens(own.tokens)}
        {cached !== null && <small>{formatPercent(cached)} of input cached</small>}
        {withSubAgents && <small>{formatTokens(withSubAgents.tokens)} with sub-agents</small>}
      </Fact>
      <Fact name="Estimated cost" hint={COST_NOTE}>
        {formatEstimate(own.costUsd)}
        <small>at API prices</small>
        {withSubAgents && <small>{formatEstimate(withSubAgents.costUsd)} with sub-agents</small>}
      </Fact>
    </>
  );
}

export function TokenFacts({ tokens }: { tokens: Tokens }): VNode {
  const withPart = (count: number, part: number, name: string): VNode => (
    <>
      {formatWhole(count)}{' '}
      <span class="faint">
        ({formatWhole(part)} {name})
      </span>
    </>
  );
  return (
    <>
      <Fact name="Input tokens">{withPart(tokens.input, tokens.cachedInput, 'cached')}</Fact>
      <Fact name="Output tokens">{withPart(tokens.output, tokens.reasoning, 'reasoning')}</Fact>
    </>
  );
}

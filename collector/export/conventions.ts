// The attributes that say what kind of operation a span was. Spans and metric labels both take them from here.
// The GenAI conventions are still in development, and the published constants lag behind them.
// https://github.com/open-telemetry/semantic-conventions-genai
// https://opentelemetry.io/docs/specs/semconv/rpc/json-rpc/
import type { SpanContext } from '../../shared/finished.ts';
import type { Span, Tokens } from '../../shared/model.ts';

export type Labels = Record<string, string | undefined>;

export const AGENT_NAME = 'codex';
/** The conventions' stand-in for a value outside the known set. */
export const OTHER = '_OTHER';

export const modelLabels = ({ provider, model }: SpanContext, operation: 'chat' | 'invoke_agent'): Labels => ({
  'gen_ai.operation.name': operation,
  'gen_ai.provider.name': provider ?? 'unknown',
  'gen_ai.request.model': model,
});

const errorTypeOf = ({ outcome, errorType = OTHER }: Span): string | undefined =>
  outcome === 'failed' ? errorType : undefined;

export function operationLabels(span: Span, context: SpanContext): Labels {
  const labels = labelsByKind(span, context);
  labels['error.type'] = errorTypeOf(span);
  return labels;
}

function labelsByKind(span: Span, context: SpanContext): Labels {
  switch (span.kind) {
    case 'turn':
      return { ...modelLabels(context, 'invoke_agent'), 'gen_ai.agent.name': AGENT_NAME };
    case 'model':
      return { ...modelLabels(context, 'chat'), 'turnscope.model.timing': span.isMeasured ? 'measured' : 'inferred' };
    case 'tool':
      return {
        'gen_ai.operation.name': 'execute_tool',
        'gen_ai.tool.name': span.name,
        'gen_ai.tool.type': span.toolType,
      };
    case 'rpc':
      return {
        'rpc.system.name': 'jsonrpc',
        'rpc.method': span.isUnknownMethod ? OTHER : span.name,
        'rpc.status_code': errorTypeOf(span),
      };
    case 'wait':
      return { 'turnscope.wait.kind': span.name };
    case 'diagnosis':
      return { 'turnscope.diagnosis.code': span.name, 'turnscope.diagnosis.level': span.level };
    default:
      return {};
  }
}

/** By the suffix that the `gen_ai.usage.` attributes and the usage counters share. */
export const usageOf = (tokens: Tokens, cacheWriteTokens?: number): Record<string, number | undefined> => ({
  input_tokens: tokens.input,
  output_tokens: tokens.output,
  'cache_read.input_tokens': tokens.cachedInput,
  'cache_write.input_tokens': cacheWriteTokens,
  'reasoning.output_tokens': tokens.reasoning,
});

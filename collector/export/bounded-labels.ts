import { type Labels, OTHER } from './conventions.ts';

/** How many values a label may take while the collector runs. The app-server has over a hundred methods. */
const VALUES_PER_LABEL: Record<string, number> = { 'rpc.method': 200, 'gen_ai.tool.name': 100 };
const VALUES_PER_OTHER_LABEL = 32;

const NAME = /^[\w-][\w.:@/-]{0,79}$/;
const PATH_OR_ID = /^[a-z]:\/|:\/\/|[0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{16}/i;

/** Model, tool and method names come from outside, and each new value is a new series in every backend. */
export function createLabelBounder(): (labels: Labels) => Record<string, string> {
  const admitted = new Map<string, Set<string>>();

  function admit(label: string, value: string): string {
    const values = admitted.get(label) ?? new Set();
    if (values.has(value)) return value;
    const isFull = values.size >= (VALUES_PER_LABEL[label] ?? VALUES_PER_OTHER_LABEL);
    if (isFull || !NAME.test(value) || PATH_OR_ID.test(value)) return OTHER;
    admitted.set(label, values.add(value));
    return value;
  }

  return (labels) => {
    const bounded: Record<string, string> = {};
    for (const label in labels) {
      const value = labels[label];
      if (value !== undefined) bounded[label] = admit(label, value);
    }
    return bounded;
  };
}

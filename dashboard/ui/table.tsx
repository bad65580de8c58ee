import type { ComponentChildren, VNode } from 'preact';
import { Scrollable } from './layout.tsx';

type Props = {
  label: string;
  columns: string[];
  /** The columns that hold figures, and so align right. */
  figures: string[];
  isShort?: boolean;
  children: ComponentChildren;
};

export function Table({ label, columns, figures, isShort, children }: Props): VNode {
  return (
    <Scrollable label={label} isShort={isShort}>
      <table class="table roomy">
        <thead>
          <tr>
            {columns.map((name) => (
              <th key={name} class={figures.includes(name) ? 'number' : undefined}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Scrollable>
  );
}

import type { VNode } from 'preact';
import { Button } from '../ui/buttons.tsx';
import { SearchField } from '../ui/fields.tsx';
import type { Row } from './rows.ts';
import type { Tree } from './use-tree.ts';

type Props = { text: string; onInput: (text: string) => void; found: Row[]; tree: Tree };

export function Find({ text, onInput, found, tree }: Props): VNode {
  const position = tree.selected ? found.indexOf(tree.selected) : -1;
  const step = (isBack: boolean): void =>
    tree.select(found.at(isBack ? Math.max(position, 0) - 1 : (position + 1) % found.length));
  return (
    <div class="find">
      <SearchField label="Find a span" value={text} onInput={onInput} onEnter={step} />
      {text.trim() && (
        <>
          <output class="number faint">
            {position < 0 ? `${found.length} found` : `${position + 1} of ${found.length}`}
          </output>
          <Button icon="up" label="Previous match" isDisabled={found.length === 0} onClick={() => step(true)} />
          <Button icon="down" label="Next match" isDisabled={found.length === 0} onClick={() => step(false)} />
        </>
      )}
    </div>
  );
}

import type { VNode } from 'preact';
import { Button } from './buttons.tsx';
import { useQuery } from './use-query.ts';

/** Pages by the `cursor` parameter, so the browser's Back is the previous page. */
export function Pager({ next }: { next: string | null }): VNode | null {
  const [{ cursor }, setQuery] = useQuery();
  if (!cursor && !next) return null;
  const turnTo = (wanted: string | null) => (): void => {
    setQuery({ cursor: wanted ?? undefined });
    scrollTo(0, 0);
  };
  return (
    <nav class="pager" aria-label="Pages">
      <Button isDisabled={!cursor} onClick={turnTo(null)}>
        First page
      </Button>
      <Button isDisabled={!next} onClick={turnTo(next)}>
        Next page
      </Button>
    </nav>
  );
}

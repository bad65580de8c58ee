import { observeWindowOffset, observeWindowRect, Virtualizer, windowScroll } from '@tanstack/virtual-core';
import type { RefObject } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';

type VirtualRows = {
  listRef: RefObject<HTMLDivElement | null>;
  /** The rows in and near the window. */
  indexes: number[];
  scrollTo: (index: number, align?: 'start') => void;
};

/** Rows of one height in a list that scrolls with the page, under a sticky head `coveredPx` tall. */
export function useVirtualRows(count: number, rowPx: number, coveredPx = 0): VirtualRows {
  const listRef = useRef<HTMLDivElement>(null);
  const [, redraw] = useState({});
  const [listTopPx, setListTopPx] = useState(0);
  const options = {
    count,
    estimateSize: (): number => rowPx,
    overscan: 10,
    scrollMargin: listTopPx,
    scrollPaddingStart: coveredPx,
    initialRect: { width: innerWidth, height: innerHeight },
    initialOffset: (): number => scrollY,
    getScrollElement: (): Window => window,
    observeElementRect: observeWindowRect,
    observeElementOffset: observeWindowOffset,
    scrollToFn: windowScroll,
    onChange: (): void => redraw({}),
  };
  const [virtualizer] = useState(() => new Virtualizer<Window, HTMLElement>(options));
  virtualizer.setOptions(options);

  useLayoutEffect(() => {
    const unmount = virtualizer._didMount();
    virtualizer._willUpdate();
    // Whatever grows or shrinks above the list changes the body's height too.
    const observer = new ResizeObserver(() =>
      setListTopPx(Math.round((listRef.current?.getBoundingClientRect().top ?? 0) + scrollY)),
    );
    observer.observe(document.body);
    return () => {
      observer.disconnect();
      unmount();
    };
  }, []);
  useLayoutEffect(() => virtualizer.measure(), [rowPx]);

  return {
    listRef,
    indexes: virtualizer.getVirtualIndexes(),
    scrollTo: (index, align) => virtualizer.scrollToIndex(index, { align }),
  };
}

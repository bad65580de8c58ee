const LEAST_DRAG_PX = 4;

/** Where a pointer is across an element, from 0 to 1 while it is over it. */
export function fractionOf({ clientX }: MouseEvent, element: Element): number {
  const { left, width } = element.getBoundingClientRect();
  return (clientX - left) / width;
}

type DragHandlers = { onMove: (from: number, to: number) => void; onEnd?: (from: number, to: number) => void };

/** Follows a drag across `element` in fractions of its width. A press that hardly moves stays a click. */
export function followDrag(start: PointerEvent, element: Element, { onMove, onEnd }: DragHandlers): void {
  if (start.button !== 0) return;
  const stop = new AbortController();
  const from = fractionOf(start, element);
  let to: number | undefined;

  function move(event: PointerEvent): void {
    if (to === undefined && Math.abs(event.clientX - start.clientX) < LEAST_DRAG_PX) return;
    element.setPointerCapture(event.pointerId);
    to = fractionOf(event, element);
    onMove(from, to);
  }
  function end(): void {
    stop.abort();
    if (to !== undefined) onEnd?.(from, to);
  }
  addEventListener('pointermove', move, { signal: stop.signal });
  addEventListener('pointerup', end, { signal: stop.signal });
  addEventListener('pointercancel', end, { signal: stop.signal });
}

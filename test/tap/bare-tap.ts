import { EventQueue } from '../../collector/tap/event-queue.ts';
import { SessionTap, type SessionTapOptions } from '../../collector/tap/session-tap.ts';
import { batchSchema, type EventOf, type TapEvent } from '../../shared/events.ts';

const bytesOf = (frame: object | string) => Buffer.from(typeof frame === 'string' ? frame : JSON.stringify(frame));

/** The tap's core with no transport and a clock that the test moves. A fault in it fails the test. */
export function bareTap(options: Partial<SessionTapOptions> = {}) {
  const clock = { nowMs: 1000 };
  const dues: number[] = [];
  const queue = new EventQueue(
    () => clock.nowMs,
    (withinMs) => dues.push(withinMs),
  );
  const onFault = (error: unknown) => {
    throw error;
  };
  const tap = new SessionTap(queue, { random: Math.random, keepsContent: true, onFault, ...options });
  const taken: TapEvent[] = [];
  /** Every event so far, as the collector would accept it. */
  function events() {
    taken.push(...batchSchema.shape.events.parse(JSON.parse(JSON.stringify(queue.take()))));
    return taken;
  }
  return {
    tap,
    clock,
    dues,
    events,
    eventsOfType: <Type extends TapEvent['type']>(type: Type) =>
      events().filter((event): event is EventOf<Type> => event.type === type),
    client: (frame: object | string) => tap.fromClient(bytesOf(frame)).toString(),
    server: (frame: object | string) => tap.fromServer(bytesOf(frame)),
  };
}

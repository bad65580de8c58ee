import { batch, computed, signal } from '@preact/signals';
import type { Board, BoardUpdate } from '../../shared/api.ts';
import { type Attention, diagnosed, needsAttention } from '../../shared/attention.ts';
import { applyUpdate, type IndexedBoard, indexBoard } from './board.ts';
import { nowMs, setClock, stopClock } from './clock.ts';
import type { StreamMessage } from './stream.ts';

export const board = signal<IndexedBoard | null>(null);
export const health = computed(() => board.value?.health);
export const connection = signal<'connecting' | 'live' | 'lost'>('connecting');

export const diagnoses = computed((): Attention[] => {
  if (!board.value) return [];
  const { sessions, threads, turns } = board.value;
  return diagnosed({ sessions: [...sessions.values()], threads: [...threads.values()], turns: [...turns.values()] });
});

export const needingAttention = (): Attention[] =>
  diagnoses.peek().filter((entry) => needsAttention(entry, nowMs.peek()));

/** Null stands for a snapshot, after which anything may have changed. */
type ChangeListener = (update: BoardUpdate | null) => void;
const listeners = new Set<ChangeListener>();

export function onChange(listener: ChangeListener): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

let followedStreamId: number | null = null;

export function fallBehind(state: 'connecting' | 'lost'): void {
  followedStreamId = null;
  connection.value = state;
  stopClock();
}

export function receive(message: StreamMessage): void {
  if (message.event === 'lost') {
    fallBehind('lost');
    return;
  }
  // An update means something only on top of its own stream's snapshot.
  const base = message.event === 'update' ? board.peek() : null;
  if (base && message.streamId !== followedStreamId) return;
  if (!base && message.event !== 'snapshot') return;

  const body: Board & BoardUpdate = JSON.parse(message.json);
  followedStreamId = message.streamId;
  batch(() => {
    board.value = base ? applyUpdate(base, body) : indexBoard(body);
    connection.value = 'live';
    setClock(body.nowMs);
  });
  for (const listener of listeners) listener(base ? body : null);
}

import { signal } from '@preact/signals';
import type { VNode } from 'preact';

const SHOWN_MS = 4000;

const message = signal('');
let timer: ReturnType<typeof setTimeout> | undefined;

export function toast(text: string): void {
  message.value = text;
  clearTimeout(timer);
  timer = setTimeout(() => {
    message.value = '';
  }, SHOWN_MS);
}

/** Tells the user when something that they asked for did not happen. */
export function attempt(action: Promise<unknown>): void {
  action.catch((error: Error) => toast(error.message));
}

export function Toast(): VNode {
  return <output class="toast">{message.value}</output>;
}

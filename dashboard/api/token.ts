import { batch, computed, signal } from '@preact/signals';
import { tokenIn } from './sign-in-link.ts';

// Not a cookie, which the browser would also send to every other port on this host.
const STORAGE_KEY = 'turnscope.token';

export const token = signal(localStorage.getItem(STORAGE_KEY));
export const isRefused = signal(false);
export const isSignedIn = computed(() => token.value !== null && !isRefused.value);

function adopt(newToken: string | null): void {
  batch(() => {
    token.value = newToken;
    isRefused.value = false;
  });
}

export function signIn(newToken: string): void {
  localStorage.setItem(STORAGE_KEY, newToken);
  adopt(newToken);
}

function takeTokenFromUrl(): void {
  if (!location.hash.startsWith('#token=')) return;
  const linked = tokenIn(location.hash);
  history.replaceState(null, '', location.pathname + location.search);
  if (linked) signIn(linked);
}

export function watchForSignIn(): void {
  takeTokenFromUrl();
  addEventListener('hashchange', takeTokenFromUrl);
  addEventListener('storage', ({ key, newValue }) => key === STORAGE_KEY && adopt(newValue));
}

import { computed, effect, type ReadonlySignal, signal } from '@preact/signals';

function matches(query: string): ReadonlySignal<boolean> {
  const media = matchMedia(query);
  const isMatch = signal(media.matches);
  media.addEventListener('change', () => {
    isMatch.value = media.matches;
  });
  return isMatch;
}

/** The same width as the style sheets' one-column layouts. */
export const isNarrow = matches('(max-width: 860px)');

const STORAGE_KEY = 'turnscope.theme';
const prefersDark = matches('(prefers-color-scheme: dark)');
const systemTheme = computed(() => (prefersDark.value ? 'dark' : 'light'));
const chosenTheme = signal(localStorage.getItem(STORAGE_KEY));

export const theme = computed(() => chosenTheme.value || systemTheme.value);
effect(() => {
  document.documentElement.dataset.theme = theme.value;
});

/** Switching back to the system's theme follows the system again. */
export function toggleTheme(): void {
  const other = theme.value === 'dark' ? 'light' : 'dark';
  chosenTheme.value = other === systemTheme.value ? '' : other;
  localStorage.setItem(STORAGE_KEY, chosenTheme.value);
}

import { effect, signal } from '@preact/signals';
import { useEffect } from 'preact/hooks';

/** How many things need a person. */
export const titleCount = signal<number | 'offline'>(0);
const viewName = signal('');

effect(() => {
  const prefix = titleCount.value ? `(${titleCount.value}) ` : '';
  document.title = `${prefix}${viewName.value && `${viewName.value} · `}turnscope`;
});

export function useTitle(name: string): void {
  useEffect(() => {
    viewName.value = name;
    return () => {
      viewName.value = '';
    };
  }, [name]);
}

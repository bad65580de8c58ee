import type { VNode } from 'preact';

const RING = 'M8 2a6 6 0 1 0 0 12A6 6 0 0 0 8 2';
const PATHS = {
  completed: `${RING}M5.5 8.2l1.8 1.8 3.2-3.7`,
  failed: `${RING}M6 6l4 4M10 6l-4 4`,
  interrupted: `${RING}M5.5 8h5`,
  lost: `${RING}M6.3 6.5a1.75 1.75 0 1 1 1.7 2M8 11v.01`,
  running: `${RING}M8 5v3l2 1.3`,
  'needs-you': `${RING}M6.5 6v4M9.5 6v4`,
  stuck: 'M8 2.2l6.2 11H1.8zM8 6.5v2.8M8 11.3v.01',
  notice: `${RING}M8 7.5V11M8 5.2v.01`,
  check: 'M3.5 8.5l3 3 6-7',
  close: 'M4 4l8 8M12 4l-8 8',
  copy: 'M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1',
  terminal: 'M3 4.5L6.5 8 3 11.5M8.5 12H13',
  external: 'M9.5 2.5h4v4M13.5 2.5L8 8M11.5 9.5v4h-9v-9h4',
  download: 'M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M2.5 11v2.5h11V11',
  search: 'M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9M10.4 10.4l3.1 3.1',
  down: 'M4.5 6.5L8 10l3.5-3.5',
  up: 'M4.5 9.5L8 6l3.5 3.5',
  right: 'M6.5 4.5L10 8l-3.5 3.5',
  plus: 'M8 3.5v9M3.5 8h9',
  minus: 'M3.5 8h9',
  fit: 'M2.5 4v8M13.5 4v8M5 8h6M6.5 6.5L5 8l1.5 1.5M9.5 6.5L11 8 9.5 9.5',
  collapse: 'M5 3l3 3 3-3M5 13l3-3 3 3',
  expand: 'M5 6l3-3 3 3M5 10l3 3 3-3',
  last: 'M8 2.5v8M4.8 7.5L8 10.7l3.2-3.2M4.5 13.5h7',
  child: 'M4 3v4.5a2 2 0 0 0 2 2h6.5M10 7l2.5 2.5L10 12',
  bell: 'M3 11.5h10c-.8-.9-1.2-1.7-1.2-3V6.3a3.8 3.8 0 0 0-7.6 0v2.2c0 1.3-.4 2.1-1.2 3M6.8 13.8h2.4',
  theme: 'M13.5 9.6A5.8 5.8 0 1 1 6.4 2.5a4.6 4.6 0 0 0 7.1 7.1z',
  keyboard: 'M1.5 4h13v8.5h-13zM4.5 7v.01M8 7v.01M11.5 7v.01M5.5 10h5',
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

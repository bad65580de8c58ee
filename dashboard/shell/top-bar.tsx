import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { useLocation } from 'preact-iso';
import { canNotify, notificationsAreOn, toggleNotifications } from '../live/notifications.ts';
import { connection, health } from '../live/store.ts';
import { titleCount } from '../live/title.ts';
import { Button } from '../ui/buttons.tsx';
import { toggleTheme } from '../ui/media.ts';
import { Tag } from '../ui/status.tsx';
import { attempt } from '../ui/toast.tsx';
import { useKeys } from '../ui/use-keys.ts';
import { Help } from './help.tsx';

const VIEWS = [
  ['/', 'Now'],
  ['/history', 'History'],
  ['/latency', 'Latency'],
  ['/signals', 'Signals'],
] as const;

const CONNECTION_NAMES = { connecting: 'Connecting', live: 'Live', lost: 'Offline' };

function focusRow(step: number): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  const current = rows.findIndex((row) => row.closest('.linked-row')?.contains(document.activeElement));
  rows[current < 0 ? 0 : current + step]?.focus();
}

export function TopBar(): VNode {
  const { path, route } = useLocation();
  const helpRef = useRef<HTMLDialogElement>(null);
  const showHelp = (): void => helpRef.current?.showModal();
  useKeys({
    ...Object.fromEntries(VIEWS.map(([href], index) => [index + 1, () => route(href)])),
    '?': showHelp,
    '/': () => document.querySelector<HTMLElement>('input[type=search]')?.focus(),
    t: toggleTheme,
    j: () => focusRow(1),
    k: () => focusRow(-1),
  });
  const count = titleCount.value === 'offline' ? 0 : titleCount.value;

  return (
    <header class="top-bar">
      <a class="brand" href="/" aria-label="turnscope">
        <img src="/icon.svg" alt="" />
        <span>turnscope</span>
      </a>
      <nav aria-label="Views">
        {VIEWS.map(([href, name]) => (
          <a key={href} href={href} aria-current={path === href ? 'page' : undefined}>
            {name}
            {href === '/' && count > 0 && <Tag tone="waiting">{count}</Tag>}
          </a>
        ))}
      </nav>
      {health.value?.isDemo && <Tag hint="Recorded sessions, played back into a throwaway store">Sample data</Tag>}
      <output class="connection" data-state={connection.value}>
        <span>{CONNECTION_NAMES[connection.value]}</span>
      </output>
      <div class="top-tools">
        {canNotify && (
          <Button
            icon="bell"
            label="Desktop notifications"
            isPressed={notificationsAreOn.value}
            onClick={() => attempt(toggleNotifications())}
          />
        )}
        <Button icon="keyboard" label="Keyboard shortcuts" onClick={showHelp} />
        <Button icon="theme" label="Switch theme" onClick={toggleTheme} />
      </div>
      <Help dialogRef={helpRef} />
    </header>
  );
}

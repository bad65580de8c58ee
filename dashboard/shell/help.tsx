import type { RefObject, VNode } from 'preact';
import { Button } from '../ui/buttons.tsx';

const SHORTCUTS: Record<string, [keys: string[], action: string][]> = {
  Everywhere: [
    [['1', '2', '3', '4'], 'Now, History, Latency, Signals'],
    [['j', 'k'], 'Next or previous row'],
    [['Enter'], 'Open the row'],
    [['/'], 'Search or find'],
    [['t'], 'Switch theme'],
    [['?'], 'This help'],
  ],
  'In a turn': [
    [['↓', '↑'], 'Next or previous span'],
    [['←', '→'], 'Collapse or expand'],
    [['+', '-'], 'Zoom, as does Ctrl and the wheel'],
    [['[', ']'], 'Pan, as does dragging'],
    [['z'], 'Zoom to the span'],
    [['0'], 'Show the whole turn'],
    [['Esc'], 'Close the span'],
  ],
};

export function Help({ dialogRef }: { dialogRef: RefObject<HTMLDialogElement | null> }): VNode {
  return (
    <dialog ref={dialogRef} class="help card" aria-label="Keyboard shortcuts" closedby="any">
      <header>
        <h2>Keyboard shortcuts</h2>
        <Button icon="close" label="Close" onClick={() => dialogRef.current?.close()} />
      </header>
      {Object.entries(SHORTCUTS).map(([place, shortcuts]) => (
        <section key={place}>
          <h3 class="faint">{place}</h3>
          <dl>
            {shortcuts.map(([keys, action]) => (
              <div key={action}>
                <dt>{action}</dt>
                <dd>
                  {keys.map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </dd>
              </div>
            ))}
          </dl>
        </section>
      ))}
    </dialog>
  );
}

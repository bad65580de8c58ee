import type { ComponentChildren, VNode } from 'preact';
import { Icon, type IconName } from './icon.tsx';
import { resumeCommand } from './outside-links.ts';
import { attempt, toast } from './toast.tsx';

type ButtonProps = {
  icon?: IconName;
  /** The name of a button that shows only its icon, or more about one that has text. */
  label?: string;
  isPressed?: boolean;
  isDisabled?: boolean;
  onClick: () => void;
  children?: ComponentChildren;
};

export function Button({ icon, label, isPressed, isDisabled, onClick, children }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class={children ? 'button' : 'icon-button'}
      title={label}
      aria-label={children ? undefined : label}
      aria-pressed={isPressed}
      disabled={isDisabled}
      onClick={onClick}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

async function copy(text: string): Promise<void> {
  if (!isSecureContext) throw new Error(`Copying needs HTTPS or localhost. The text is: ${text}`);
  await navigator.clipboard.writeText(text);
  toast(`Copied ${text}`);
}

type CopyProps = Pick<ButtonProps, 'icon' | 'label' | 'children'> & { text: string };

export function CopyButton({ text, icon = 'copy', label = `Copy ${text}`, children }: CopyProps): VNode {
  return (
    <Button icon={icon} label={label} onClick={() => attempt(copy(text))}>
      {children}
    </Button>
  );
}

export function ResumeButton({ threadId, children }: { threadId: string; children?: string }): VNode | null {
  const command = resumeCommand(threadId);
  if (!command) return null;
  return (
    <CopyButton icon="terminal" text={command}>
      {children}
    </CopyButton>
  );
}

export function CopyableId({ id, name }: { id: string; name: string }): VNode {
  return (
    <span class="copyable">
      <code class="clip">{id}</code>
      <CopyButton text={id} label={`Copy the ${name}`} />
    </span>
  );
}

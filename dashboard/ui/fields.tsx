import './fields.css';
import type { VNode } from 'preact';
import { Icon } from './icon.tsx';

export type Choice = readonly [value: string, name: string];
type ChoiceProps = {
  label: string;
  value: string | undefined;
  choices: readonly Choice[];
  onChange: (value: string) => void;
};

/** A filter that shows its own name until it is set. */
export function Select({ label, value = '', choices, onChange }: ChoiceProps): VNode {
  const chosenName = choices.find(([choice]) => choice === value)?.[1];
  return (
    <span class="select field" data-set={value !== ''}>
      <span class="clip" aria-hidden="true">
        {label}
        {value && <b>{chosenName ?? value}</b>}
      </span>
      <Icon name="down" />
      <select aria-label={label} value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        <option value="">Any</option>
        {value && !chosenName && <option value={value}>{value}</option>}
        {choices.map(([choice, name]) => (
          <option key={choice} value={choice}>
            {name}
          </option>
        ))}
      </select>
    </span>
  );
}

export function Segments({ label, value, choices, onChange }: ChoiceProps): VNode {
  return (
    <fieldset class="segments" aria-label={label}>
      {choices.map(([choice, name]) => (
        <button key={choice} type="button" aria-pressed={choice === value} onClick={() => onChange(choice)}>
          {name}
        </button>
      ))}
    </fieldset>
  );
}

type SearchProps = {
  label: string;
  value: string;
  onInput: (text: string) => void;
  onEnter?: (isShifted: boolean) => void;
};

export function SearchField({ label, value, onInput, onEnter }: SearchProps): VNode {
  return (
    <label class="search field">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        value={value}
        spellcheck={false}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
        onKeyDown={({ key, shiftKey, currentTarget }) => {
          if (key === 'Enter') onEnter?.(shiftKey);
          // The first Escape clears the text, and the second gives the keys back to the page.
          if (key === 'Escape' && value === '') currentTarget.blur();
        }}
      />
      <kbd>/</kbd>
    </label>
  );
}

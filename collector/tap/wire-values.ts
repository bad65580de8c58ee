// Nothing on the wire is trusted to have its type. These give a value that fits our event schema, or nothing.
import { LIMITS } from '../../shared/limits.ts';
import type { WIRE_FIELDS } from './wire-fields.ts';

type Definition = keyof typeof WIRE_FIELDS;
export type Fields<Name extends Definition> = { readonly [Field in (typeof WIRE_FIELDS)[Name][number]]?: unknown };

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function fieldsOf<Name extends Definition>(value: unknown): Fields<Name> {
  return (isObject(value) ? value : {}) as Fields<Name>;
}

/** Never leaves half a surrogate pair. */
export function cut(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : text.slice(0, maxChars).replace(/[\ud800-\udbff]$/, '');
}

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

export function nameOf(value: unknown, maxChars: number = LIMITS.nameChars): string | undefined {
  const text = textOf(value);
  return text && cut(text, maxChars);
}

export function pathOf(value: unknown): string | undefined {
  return nameOf(value, LIMITS.pathChars);
}

export function integerOf(value: unknown): number | undefined {
  return Number.isSafeInteger(value) ? (value as number) : undefined;
}

export function countOf(value: unknown): number | undefined {
  const integer = integerOf(value);
  return integer !== undefined && integer >= 0 ? integer : undefined;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value.slice(0, LIMITS.listItems) : [];
}

export function namesOf(value: unknown): string[] {
  return listOf(value).flatMap((each) => nameOf(each) ?? []);
}

/** Rust enums come as `"plain"` or `{"withData": {…}}`. */
export function variantOf(value: unknown): string | undefined {
  const variant = isObject(value) ? Object.keys(value)[0] : value;
  return typeof variant === 'string' && /^[A-Za-z_]{1,64}$/.test(variant) ? variant : undefined;
}

/** Own keys only, since the wire may say `constructor`. */
export function lookUp<Value>(table: Readonly<Record<string, Value>>, key: unknown): Value | undefined {
  return typeof key === 'string' && Object.hasOwn(table, key) ? table[key] : undefined;
}

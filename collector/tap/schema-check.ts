import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ASK_METHODS } from './asks.ts';
import { ITEM_READERS } from './items.ts';
import { ASK_RESOLVED_METHOD, DELTA_METHODS, NOTIFICATIONS } from './notifications.ts';
import { INTENTS } from './requests.ts';
import { WIRE_FIELDS } from './wire-fields.ts';

type Schema = {
  $ref?: string;
  enum?: string[];
  properties?: Record<string, Schema>;
  oneOf?: Schema[];
  anyOf?: Schema[];
  allOf?: Schema[];
};

export type SchemaFindings = {
  /** Methods, item types and `Definition.field`s that the tap reads and this Codex lacks. */
  missing: string[];
  /** The tap records these by name only. */
  unconsideredAsks: string[];
  unconsideredItemTypes: string[];
};

/** `schemaFolder` is what `codex app-server generate-json-schema --experimental --out` wrote. */
export function checkSchema(schemaFolder: string): SchemaFindings {
  const bundle = JSON.parse(readFileSync(join(schemaFolder, 'codex_app_server_protocol.schemas.json'), 'utf8'));
  const definitions: Record<string, Schema | undefined> = { ...bundle.definitions, ...bundle.definitions.v2 };

  const variantsOf = (schema: Schema = {}): Schema[] => {
    if (schema.$ref) return variantsOf(definitions[schema.$ref.split('/').at(-1) ?? '']);
    return [schema, ...[schema.oneOf, schema.anyOf, schema.allOf].flatMap((list = []) => list.flatMap(variantsOf))];
  };
  const fieldsIn = (name: string): string[] =>
    variantsOf(definitions[name]).flatMap(({ properties = {} }) => Object.keys(properties));
  const tagsIn = (name: string, tag: string): string[] =>
    variantsOf(definitions[name]).flatMap(({ properties }) => properties?.[tag]?.enum ?? []);

  const asks = tagsIn('ServerRequest', 'method');
  const itemTypes = tagsIn('ThreadItem', 'type');
  const notifications = [...Object.keys(NOTIFICATIONS), ...DELTA_METHODS, ASK_RESOLVED_METHOD];
  return {
    missing: [
      ...without(Object.keys(INTENTS), tagsIn('ClientRequest', 'method')),
      ...without(notifications, tagsIn('ServerNotification', 'method')),
      ...without(Object.keys(ASK_METHODS), asks),
      ...without(Object.keys(ITEM_READERS), itemTypes).map((type) => `item type ${type}`),
      ...Object.entries(WIRE_FIELDS).flatMap(([name, fields]) =>
        without(fields, fieldsIn(name)).map((field) => `${name}.${field}`),
      ),
    ],
    unconsideredAsks: without(asks, Object.keys(ASK_METHODS)),
    unconsideredItemTypes: without(itemTypes, Object.keys(ITEM_READERS)),
  };
}

function without(all: readonly string[], known: string[]): string[] {
  return all.filter((each) => !known.includes(each));
}

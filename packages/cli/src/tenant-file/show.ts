import { Document, isMap, type Pair, visit } from 'yaml';
import type { Json } from '../api.ts';
import type { Session } from '../session.ts';
import { print, printJson, remark, safeText } from '../terminal.ts';
import { referToVariables } from './variables.ts';

/** The database does not keep the order of keys, and a rule reads best from its condition. */
const firstKeys = ['agent_type', 'id', 'when', 'then'];

function rank({ key }: Pair): number {
  return firstKeys.indexOf(String(key)) + 1 || firstKeys.length + 1;
}

function toYaml(value: Json): string {
  const document = new Document(value, { aliasDuplicateObjects: false, sortMapEntries: (a, b) => rank(a) - rank(b) });
  visit(document, {
    Pair(_, { value }) {
      if (isMap(value) && typeof value.get('env') === 'string' && value.items.length <= 2) value.flow = true;
    },
    Scalar(_, scalar) {
      // Only between double quotes does an escape that is safe to display read back as its character.
      const { value } = scalar;
      if (typeof value === 'string' && (value === '<<' || safeText(value) !== value)) scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return safeText(document.toString({ lineWidth: 0, doubleQuotedAsJSON: true })).replace(/\n$/, '');
}

/** Prints a file that `apply` finds nothing to change with. */
export async function showTenants({ client, json }: Session, partitions: string[]): Promise<void> {
  const names = new Set<string>();
  const tenants: [string, Json][] = [];
  for (const id of new Set(partitions))
    tenants.push([id, referToVariables(id, await client.api('GET tenants/{id}/spec', { id }), names)]);
  const file = { tenants: Object.fromEntries(tenants) };
  if (json) printJson(file);
  else print(toYaml(file));
  if (names.size > 0) remark(`Secrets cannot be read back. Before you apply this, set ${[...names].join(', ')}.`);
}

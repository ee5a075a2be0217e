import type { FieldChange, SpecChange, TenantPlan } from '../api.ts';
import { print, remark, safeLine } from '../terminal.ts';

const signs = { create: '+', update: '~', delete: '-' } as const;

function describeField({ field, before, after }: FieldChange): string {
  const [from, to] = [JSON.stringify(before), JSON.stringify(after)];
  if (before === undefined) return `+ ${field}: ${to}`;
  if (after === undefined) return `- ${field}: ${from}`;
  return from === to ? `~ ${field}: ${to} (a secret changes)` : `~ ${field}: ${from} -> ${to}`;
}

function describeChange({ kind, id, action, fields, note }: SpecChange): string[] {
  if (kind === 'tenant') return [action === 'create' ? '+ tenant (new)' : '~ tenant (now declared)'];
  const details = [...fields.map(describeField), ...(note ? [note] : [])];
  return [`${signs[action]} ${id === undefined ? kind : `${kind} ${id}`}`, ...details.map((line) => `    ${line}`)];
}

export function printPlan({ partition, changes, warnings, unlisted }: TenantPlan): void {
  print(safeLine(changes.length > 0 ? partition : `${partition} matches.`));
  for (const line of changes.flatMap(describeChange)) print(`  ${safeLine(line)}`);
  for (const warning of warnings) remark(`  ${safeLine(warning)}`, 'red');
  if (unlisted.length > 0) remark(`  Not in the file, and kept without --prune: ${safeLine(unlisted.join(', '))}`);
}

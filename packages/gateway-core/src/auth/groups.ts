import { isPartitionPattern } from '../access/partition.ts';
import type { Role } from '../access/principal.ts';

/** What members of each group get. A user has the strongest role, and every partition, of their groups. */
export type GroupGrants = Readonly<Record<string, { role?: Role; partitions?: readonly string[] }>>;

const roles: readonly string[] = ['admin', 'operator', 'approver', 'caller'];

export function checkGroupGrants(grants: GroupGrants = {}): void {
  for (const [group, { role = 'caller', partitions = [] }] of Object.entries(grants)) {
    if (!roles.includes(role)) throw new TypeError(`The role of the group "${group}" must be ${roles.join(', ')}.`);
    if (!Array.isArray(partitions) || !partitions.every(isPartitionPattern)) {
      throw new TypeError(`The partitions of the group "${group}" must be a list like ["a2a#acme", "a2a#*"].`);
    }
  }
}

export function grantsOf(groups: readonly string[], grants: GroupGrants): { roles: string[]; partitions: string[] } {
  const held = groups.filter((group) => Object.hasOwn(grants, group)).map((group) => grants[group]);
  return {
    roles: held.flatMap((grant) => grant?.role ?? []),
    partitions: held.flatMap((grant) => grant?.partitions ?? []),
  };
}

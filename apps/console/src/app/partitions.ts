import type { Me } from '../api/account.ts';

export function isPartition(text: string): boolean {
  return /^[^#*]+#[^#*]+$/.test(text);
}

export function mayUse({ role, partitions }: Me, partition: string): boolean {
  const patterns = ['*', partition, `${partition.split('#')[0]}#*`];
  return isPartition(partition) && (role === 'admin' || patterns.some((pattern) => partitions.includes(pattern)));
}

/** An admin or a wildcard has no list of partitions to pick from. */
export function typesPartition({ role, partitions }: Me): boolean {
  return role === 'admin' || partitions.some((pattern) => pattern.endsWith('*'));
}

export function onlyPartition(me: Me): string | undefined {
  return !typesPartition(me) && me.partitions.length === 1 ? me.partitions[0] : undefined;
}

function recentKey({ subject }: Me): string {
  return `a2a-gateway.partitions.${subject}`;
}

/** The latest first. */
export function recentPartitions(me: Me): string[] {
  return (localStorage.getItem(recentKey(me)) ?? '').split('\n').filter((partition) => mayUse(me, partition));
}

export function rememberPartition(me: Me, partition: string): void {
  localStorage.setItem(recentKey(me), [...new Set([partition, ...recentPartitions(me)])].slice(0, 5).join('\n'));
}

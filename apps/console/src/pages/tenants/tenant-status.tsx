import type { Tenant } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Badge, type Look } from '../../ui/badge.tsx';

const looks: Record<Tenant['status'], Look> = {
  active: ['Active', 'good'],
  suspended: ['Suspended', 'waiting'],
  importing: ['Importing', 'active'],
  deleting: ['Deleting', 'bad'],
  deleted: ['Deleted', 'neutral'],
};

/** Whether the gateway lets an admin into it. */
export function mayOpen({ status, declared }: Tenant, onlyDeclared: boolean): boolean {
  return (status === 'active' || status === 'suspended') && (declared || !onlyDeclared);
}

export function TenantStatus({ status }: Tenant): VNode {
  return <Badge look={looks[status]} />;
}

import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Me } from '../api/account.ts';
import type { PartitionApi } from '../api/partition-api.ts';
import type { Params } from './route.ts';

/** What every page works with: one person in one partition. */
export interface Workspace {
  me: Me;
  partition: string;
  api: PartitionApi;
  /** Goes up when the partition's tasks may have changed. */
  revision: number;
  /** The address of a page in this partition. */
  link(page: string, params?: Params): string;
}

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

export function useWorkspace(): Workspace {
  return useContext(WorkspaceContext) as Workspace;
}

export function isManager({ role }: Me): boolean {
  return role === 'admin' || role === 'operator';
}

export function isKey({ subject }: Me): boolean {
  return subject.startsWith('key:');
}

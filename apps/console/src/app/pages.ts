import type { FunctionComponent } from 'preact';
import type { Me } from '../api/account.ts';
import { AgentsPage } from '../pages/agents/agents-page.tsx';
import { DefaultsPage } from '../pages/agents/defaults-page.tsx';
import { ApprovalsPage } from '../pages/approvals/approvals-page.tsx';
import { AuditPage } from '../pages/audit/audit-page.tsx';
import { KeysPage } from '../pages/keys/keys-page.tsx';
import { PlaygroundPage } from '../pages/playground/playground-page.tsx';
import { TasksPage } from '../pages/tasks/tasks-page.tsx';
import { TenantsPage } from '../pages/tenants/tenants-page.tsx';
import { UsagePage } from '../pages/usage/usage-page.tsx';
import type { IconName } from '../ui/icon.tsx';
import type { Params } from '../workspace/route.ts';
import { isManager } from '../workspace/workspace.ts';

export interface Page {
  id: IconName;
  title: string;
  View: FunctionComponent<{ params: Params }>;
  isFor(me: Me): boolean;
}

const callsAgents = ({ role }: Me): boolean => role !== 'approver';

export const pages: Page[] = [
  { id: 'approvals', title: 'Approvals', View: ApprovalsPage, isFor: () => true },
  { id: 'tasks', title: 'Tasks', View: TasksPage, isFor: callsAgents },
  { id: 'agents', title: 'Agents', View: AgentsPage, isFor: callsAgents },
  { id: 'playground', title: 'Playground', View: PlaygroundPage, isFor: callsAgents },
  { id: 'keys', title: 'API keys', View: KeysPage, isFor: isManager },
  { id: 'defaults', title: 'Defaults', View: DefaultsPage, isFor: (me) => isManager(me) && !me.agents },
  { id: 'usage', title: 'Usage', View: UsagePage, isFor: isManager },
  { id: 'audit', title: 'Audit', View: AuditPage, isFor: isManager },
  { id: 'tenants', title: 'Tenants', View: TenantsPage, isFor: ({ role }) => role === 'admin' },
];

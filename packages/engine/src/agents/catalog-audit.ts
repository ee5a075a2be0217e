import type { Json } from '@a2a-gateway/handler';
import type { Access } from '../access.ts';
import { auditRecord, type Fields, fieldChanges } from '../audit/audit-record.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { SettingRecord } from '../store/records.ts';
import type { AgentSource } from './agent-registry.ts';
import type { SettingsGuard } from './settings-guard.ts';

function verbOf(before: unknown, after: unknown): string {
  if (!after) return 'deleted';
  return before ? 'updated' : 'created';
}

function masked(guard: SettingsGuard, stored: Json): Fields {
  return { stored, shown: guard.hide(stored) };
}

/** `before` is the row, or the built-in agent that a first row replaces. */
export function agentAudit(
  { principal }: Access,
  guard: SettingsGuard,
  id: string,
  [before, after]: [AgentSource | undefined, AgentSource | undefined],
): AuditRecord {
  const fieldsOf = (agent: AgentSource): Fields => {
    const { name = null, status = null, capabilities = null, endpointUrl = null, metadata = null } = agent;
    return masked(guard, { name, status, capabilities, endpointUrl, metadata });
  };
  const details = { changes: fieldChanges(before && fieldsOf(before), after && fieldsOf(after)) };
  return auditRecord(principal.subject, { action: `agent.${verbOf(before, after)}`, target: id, agentId: id, details });
}

export function settingAudit(
  { principal }: Access,
  guard: SettingsGuard,
  id: string,
  [before, after]: [SettingRecord | undefined, SettingRecord | undefined],
): AuditRecord {
  const fieldsOf = ({ setting }: SettingRecord): Fields => masked(guard, { setting });
  const details = { changes: fieldChanges(before && fieldsOf(before), after && fieldsOf(after)) };
  return auditRecord(principal.subject, { action: `setting.${verbOf(before, after)}`, target: id, details });
}

import { type Access, checkAccess, mayUseAgent, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { checkFilter, checkName } from '../storable.ts';
import type { AuditRecord } from '../store/audit.ts';
import type { Store } from '../store/store.ts';
import { type AuditEvent, auditIdAt, auditRecord } from './audit-record.ts';

export interface AuditRequest {
  actor?: string;
  action?: string;
  target?: string;
  agentId?: string;
  /** Inclusive. */
  since?: Date;
  /** Exclusive. */
  until?: Date;
  /** The `next` of the page before. */
  cursor?: string;
  /** From 1 to 100. Default: 50. */
  limit?: number;
}

const maxLimit = 100;
/** A record can take a megabyte, so a page is read a little at a time, and ends early when it is long. */
const recordsPerRead = 10;
const maxPageLength = 1024 * 1024;
const uuid = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

function refuse(field: string, rule: string): never {
  throw new DaemonError('invalid-request', `${field} must be ${rule}.`, { field });
}

function boundAt(time: Date | undefined, field: string): string | undefined {
  if (time !== undefined && !(time instanceof Date && Number.isFinite(time.getTime()))) refuse(field, 'a time');
  return time && auditIdAt(time);
}

/** The agents whose records or usage a request may cover. Undefined stands for all. */
export function agentScope({ principal }: Access, agentId: string | undefined): readonly string[] | undefined {
  return agentId === undefined ? principal.agents : [agentId].filter((id) => mayUseAgent(principal, id));
}

/** Who decided or changed what. Nothing here edits or deletes a record. */
export class AuditTrail {
  readonly #store: Store;

  /** @internal */
  constructor(store: Store) {
    this.#store = store;
  }

  /** The newest first. An operator who is limited to some agents gets only the records about those. */
  async list(access: Access, request: AuditRequest = {}): Promise<{ records: AuditRecord[]; next?: string }> {
    const { actor, action, target, agentId, cursor, limit = 50 } = request;
    requireManager(checkAccess(access), 'read the audit trail');
    const { audit } = this.#store;
    if (!audit) throw new DaemonError('not-supported', "This gateway's store keeps no audit trail.");
    checkFilter({ actor, action, target, agentId });
    if (!Number.isInteger(limit) || limit < 1 || limit > maxLimit) refuse('limit', `from 1 to ${maxLimit}`);
    if (cursor !== undefined && !uuid.test(cursor)) refuse('cursor', 'one that the page before gave');

    const from = boundAt(request.since, 'since');
    const [before] = [cursor, boundAt(request.until, 'until')].sort();
    if (from && before && from >= before) return { records: [] };
    const filter = { actor, action, target, agentIds: agentScope(access, agentId) };
    const records: AuditRecord[] = [];
    for (let length = 0; ; ) {
      const wanted = Math.min(recordsPerRead, limit - records.length);
      const page = { from, before: records.at(-1)?.id ?? before, limit: wanted + 1 };
      const found = await audit.list(access.partition, filter, page);
      records.push(...found.slice(0, wanted));
      if (found.length <= wanted) return { records };
      length += JSON.stringify(found).length;
      if (records.length === limit || length > maxPageLength) return { records, next: records.at(-1)?.id };
    }
  }

  /**
   * Records an action of your own, as done by this principal. Call it before you act, and keep secrets out of
   * `details`. On a store without an audit trail it does nothing.
   */
  async record(access: Access, event: AuditEvent): Promise<void> {
    const { partition, principal } = checkAccess(access);
    for (const field of ['action', 'target', 'agentId'] as const) checkName(event[field], field);
    await this.#store.audit?.append(partition, auditRecord(principal.subject, event));
  }
}

import type { Json } from '@a2a-gateway/handler';

/** One line of the audit trail. */
export interface AuditRecord {
  /** A version 7 UUID, so ids sort by `at`. */
  id: string;
  at: Date;
  /** The authenticated subject. Null when a rule decided, or an approval lapsed. */
  actor: string | null;
  /** The kind of target and what was done to it, such as `agent.updated`. */
  action: string;
  target: string;
  agentId: string | null;
  /** It can take a megabyte, and its text can hold NUL and lone surrogates. */
  details: Record<string, Json>;
  /** Set by a store that writes the record first, if it did not learn whether the change then took effect. */
  unconfirmed?: true;
}

export interface AuditFilter {
  actor?: string;
  action?: string;
  target?: string;
  agentIds?: readonly string[];
}

/**
 * A store with this member also keeps the records that come with a `Commit`, or with a write to a collection. Such a
 * write never takes effect without its records, and one that changes nothing leaves none.
 */
export interface AuditStore {
  /** For an action that is not one write. A record whose id is there already changes nothing. */
  append(partition: string, record: AuditRecord): Promise<void>;
  /** The highest id first, of those at or above `from` and below `before`. */
  list(
    partition: string,
    filter: AuditFilter,
    page: { from?: string; before?: string; limit: number },
  ): Promise<AuditRecord[]>;
}

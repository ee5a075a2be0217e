import type { AuditRecord, AuditStore } from '@a2a-gateway/engine/store';
import type { SQL, SQLWrapper } from 'drizzle-orm';
import type { Database } from './database.ts';
import { and, desc, eq, gte, inArray, lt, sql } from './drizzle.ts';
import { audit } from './schema.ts';

/** Any number of records as one parameter, for `insertRecords`. */
export function encodeRecords(records: readonly AuditRecord[]): string {
  return JSON.stringify(records.map((record) => ({ ...record, details: JSON.stringify(record.details) })));
}

/** A step of the statement that makes the change, so that neither is stored without the other. */
export function insertRecords(partition: string | SQLWrapper, encoded: string | SQLWrapper, condition: SQL): SQL {
  return sql`
    insert into ${audit}
    select ${partition}::varchar, id, at, actor, action, target, "agentId", details, unconfirmed is true
    from jsonb_to_recordset(${encoded}::jsonb) as given (
      id uuid, at timestamptz, actor text, action text, target text, "agentId" text, details text, unconfirmed boolean
    ) where ${condition} on conflict do nothing`;
}

/** `write` returns a row if it changed anything, and so does the result. */
export function withRecord(partition: string, write: SQL, record: AuditRecord | undefined): SQL {
  if (!record) return write;
  const recorded = insertRecords(partition, encodeRecords([record]), sql`exists (select from written)`);
  return sql`with written as (${write}), recorded as (${recorded}) select 1 from written`;
}

export function createAuditStore(database: Database): AuditStore {
  return {
    async append(partition, record) {
      await database.query(partition, (db) => db.execute(insertRecords(partition, encodeRecords([record]), sql`true`)));
    },
    async list(partition, { actor, action, target, agentIds }, { from, before, limit }) {
      const wanted = and(
        eq(audit.partition, partition),
        actor === undefined ? undefined : eq(audit.actor, actor),
        action === undefined ? undefined : eq(audit.action, action),
        target === undefined ? undefined : eq(audit.target, target),
        agentIds && inArray(audit.agentId, [...agentIds]),
        from === undefined ? undefined : gte(audit.id, from),
        before === undefined ? undefined : lt(audit.id, before),
      );
      const rows = await database.query(partition, (db) =>
        db.select().from(audit).where(wanted).orderBy(desc(audit.id)).limit(limit),
      );
      return rows.map(({ partition: _, details, unconfirmed, ...record }) => ({
        ...record,
        details: JSON.parse(details),
        ...(unconfirmed && { unconfirmed }),
      }));
    },
  };
}

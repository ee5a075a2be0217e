import { is, SQL, sql } from 'drizzle-orm';
import { getTableConfig, type PgColumn, PgDialect, type PgTable } from 'drizzle-orm/pg-core';

const textOf = (part: unknown) => new PgDialect().sqlToQuery((is(part, SQL) ? part : sql`${part}`).inlineParams()).sql;
const clause = (keyword: string, part: unknown) => (part === undefined ? '' : `${keyword} (${textOf(part)})`);
const namesOf = (columns: object[]) => columns.map((column) => Reflect.get(column, 'name')).join(', ');

function columnOf(column: PgColumn): string {
  const rules = [column.notNull && 'not null', column.primary && 'primary key', column.isUnique && 'unique'];
  return [column.name, column.getSQLType(), ...rules, clause('default', column.default)].filter(Boolean).join(' ');
}

/** The statements that make a table as Drizzle declares it. */
export function ddlOf(table: PgTable): string {
  const { name, columns, primaryKeys, indexes, policies, checks, foreignKeys, uniqueConstraints } =
    getTableConfig(table);
  if (checks.length + foreignKeys.length + uniqueConstraints.length > 0)
    throw new Error(`${name} has a kind of constraint that ddlOf does not write yet`);
  const keys = primaryKeys.map((key) => `primary key (${namesOf(key.columns)})`);
  return [
    `create table ${name} (${[...columns.map(columnOf), ...keys].join(', ')})`,
    ...indexes.map(
      ({ config }) => `create ${config.unique ? 'unique' : ''} index ${config.name} on ${name}
        using ${config.method} (${namesOf(config.columns)}) ${clause('where', config.where)}`,
    ),
    ...policies.flatMap((policy) => [
      `alter table ${name} enable row level security, force row level security`,
      `create policy ${policy.name} on ${name} as ${policy.as ?? 'permissive'} for ${policy.for ?? 'all'}
        to ${policy.to ?? 'public'} ${clause('using', policy.using)} ${clause('with check', policy.withCheck)}`,
    ]),
  ].join(';\n');
}

import { createRequire } from 'node:module';

// Node 24 parses Drizzle's 179 KB package.json anew for each of its ES modules. Importing them took 800 ms of CPU and
// 240 MB; requiring the CommonJS build takes 115 ms and 20 MB. So import only types from Drizzle anywhere else.
const require = createRequire(import.meta.url);
const orm: typeof import('drizzle-orm') = require('drizzle-orm');
const core: typeof import('drizzle-orm/pg-core') = require('drizzle-orm/pg-core');
const proxy: typeof import('drizzle-orm/pg-proxy') = require('drizzle-orm/pg-proxy');

export const { and, count, desc, eq, gte, inArray, isNotNull, isNull, lt, lte, sql } = orm;
export const { DrizzleQueryError, getTableColumns, getTableName, is, Placeholder } = orm;
export const {
  bigint,
  boolean,
  customType,
  date,
  index,
  integer,
  numeric,
  PgDialect,
  pgPolicy,
  pgTable,
  primaryKey,
  text,
  timestamp,
  uuid,
  varchar,
} = core;
export const { drizzle } = proxy;

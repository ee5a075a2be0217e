import type { RequestSchemas } from './requests/requests.ts';
import { v1Requests } from './requests/v1-requests.ts';
import { v03Requests, v03RestRequests } from './requests/v03-requests.ts';
import type { Version } from './version.ts';
import { v1 } from './wire/v1.ts';
import { v03 } from './wire/v03.ts';
import { v03Rest } from './wire/v03-rest.ts';
import type { Writer } from './wire/writer.ts';

/** One of A2A's three JSON forms: how to read requests in it, and how to write replies. */
export interface Dialect {
  version: Version;
  requests: RequestSchemas;
  writer: Writer;
}

export const v1Dialect: Dialect = { version: '1.0', requests: v1Requests, writer: v1 };
export const v03Dialect: Dialect = { version: '0.3', requests: v03Requests, writer: v03 };
export const v03RestDialect: Dialect = { version: '0.3', requests: v03RestRequests, writer: v03Rest };

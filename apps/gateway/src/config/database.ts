import { isIPv6 } from 'node:net';
import type { PostgresStoreOptions } from '@a2a-gateway/a2a-daemon';
import type { DynamoDbStoreOptions } from '@a2a-gateway/store-dynamodb';
import { readDynamoDb } from './dynamodb.ts';
import { isPlaceholder } from './placeholder.ts';
import type { Variables } from './variables.ts';

export type DatabaseConfig =
  | { backend: 'embedded' }
  | { backend: 'postgresql'; options: PostgresStoreOptions }
  | { backend: 'dynamodb'; options: DynamoDbStoreOptions };

const pg = {
  host: ['PG_HOST', 'db_host'],
  port: ['PG_PORT', 'db_port'],
  user: ['PG_USER', 'db_user'],
  password: ['PG_PASSWORD', 'db_password'],
  database: ['PG_DB', 'db_schema'],
};

/** `URL` takes exactly one host. libpq also takes a list, or none. */
function withEachHost(url: string): string[] {
  const [, before = '', hosts = '', after = url] = /^(\w+:\/\/(?:[^/?]*@)?)([^/?]*)(.*)$/s.exec(url) ?? [];
  return hosts.split(',').map((host) => `${before}${host || 'localhost'}${after}`);
}

function readUrl(variables: Variables, name: string): string | undefined {
  const expected =
    'like postgres://user:password@host:5432/database, with any @, /, # or % in the password percent-encoded';
  return variables.parse(name, expected, (text) => {
    // SQLAlchemy's URLs name a Python driver.
    const url = text.replace(/^(postgres(?:ql)?)\+\w+:/, '$1:');
    return /^postgres(ql)?:\/\/([^#%]|%[\da-f]{2})+$/i.test(url) && withEachHost(url).every((one) => URL.canParse(one))
      ? url
      : undefined;
  });
}

function urlFromParts(variables: Variables): string {
  const reason = 'to use PostgreSQL, unless DATABASE_URL is';
  variables.required(pg.host, reason);
  const host = variables.parse(pg.host, 'a host name or address, with no port', (text) => {
    if (isIPv6(text)) return `[${text}]`;
    return /^[\w.-]+$/.test(text) ? text : undefined;
  });
  const port = variables.integer(pg.port, { max: 65_535 }) ?? 5432;
  const user = encodeURIComponent(variables.required(pg.user, reason));
  const password = encodeURIComponent(variables.text(pg.password) ?? '');
  const database = encodeURIComponent(variables.required(pg.database, reason));
  return `postgres://${user}:${password}@${host}:${port}/${database}`;
}

function readPostgres(variables: Variables): PostgresStoreOptions {
  const url = variables.nameOf('DATABASE_URL') ? (readUrl(variables, 'DATABASE_URL') ?? '') : urlFromParts(variables);
  const { username, password } = URL.parse(withEachHost(url)[0] ?? '') ?? {};
  if (password && (password === username || isPlaceholder(password))) {
    variables.warnings.push(
      'The database password is easy to guess. Change it before the database is reachable by others.',
    );
  }
  return {
    url,
    maxConnections: variables.integer('DATABASE_POOL_SIZE'),
    pooled: variables.flag('DATABASE_PGBOUNCER'),
    listenUrl: readUrl(variables, 'DATABASE_LISTEN_URL'),
    migrate: variables.flag('initialize_tables'),
  };
}

/** Any sign of PostgreSQL selects it: a half-written setting must not send tasks to the embedded database. */
export function readDatabase(variables: Variables): DatabaseConfig {
  const namesPostgres = variables.nameOf(['DATABASE_URL', ...Object.values(pg).flat()]) !== undefined;
  const backend =
    variables.choice('db_backend', ['postgresql', 'dynamodb', 'embedded']) ??
    (namesPostgres ? 'postgresql' : 'embedded');
  if (backend === 'postgresql') return { backend, options: readPostgres(variables) };
  if (backend === 'dynamodb') return { backend, options: readDynamoDb(variables) };
  return { backend };
}

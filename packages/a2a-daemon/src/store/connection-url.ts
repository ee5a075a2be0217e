/** A URL that the driver takes, and what was taken out of it. */
export interface ConnectionUrl {
  url: string;
  /** The URL says that it leads to a pooler in transaction mode. */
  pooled: boolean;
}

/**
 * Settings of libpq, Prisma and hosting providers that tune a client or label it. The driver would send them to the
 * server, which refuses them. Leaving one out weakens nothing.
 */
const ignored = new Set([
  ...['keepalives', 'keepalives_idle', 'keepalives_interval', 'keepalives_count', 'load_balance_hosts'],
  ...['fallback_application_name', 'client_encoding', 'min_protocol_version', 'max_protocol_version'],
  ...['krbsrvname', 'gsslib', 'gssdelegation', 'sslcompression', 'sslsni', 'sslkeylogfile', 'ssl_max_protocol_version'],
  ...['connection_limit', 'pool_timeout', 'socket_timeout', 'statement_cache_size', 'max_idle_connection_lifetime'],
  ...['max_connection_lifetime', 'uselibpqcompat', 'supa', 'workaround', 'pgbouncer'],
]);

/** Settings that the driver cannot honour, but for the values that ask for nothing more than it does anyway. */
const limited: Record<string, { harmless?: string[]; fix: string }> = {
  gssencmode: { harmless: ['disable', 'prefer'], fix: 'Encrypt with sslmode=verify-full instead.' },
  sslcertmode: { harmless: ['allow'], fix: 'Give sslcert and sslkey, or leave them out.' },
  ssl_min_protocol_version: {
    harmless: ['TLSv1', 'TLSv1.1', 'TLSv1.2'],
    fix: 'Start Node with --tls-min-v1.3 instead.',
  },
  target_session_attrs: { harmless: ['any', 'prefer-standby'], fix: 'The gateway writes, so use primary.' },
  replication: { harmless: ['false', 'off', 'no', '0'], fix: 'Remove it.' },
  sslcrl: { fix: 'Remove it to connect without checking for revoked certificates.' },
  sslcrldir: { fix: 'Remove it to connect without checking for revoked certificates.' },
  sslpassword: { fix: 'Give sslkey a key that is not encrypted.' },
  sslidentity: { fix: 'Give sslcert and sslkey instead.' },
  requirepeer: { fix: "Remove it, and protect the socket's folder instead." },
  passfile: { fix: 'Set PGPASSFILE instead.' },
  service: { fix: "Write the service's settings into the URL." },
};

function refuse(setting: string, fix: string): never {
  throw new Error(`The database URL has ${setting}, which the gateway cannot honour. ${fix}`);
}

/** The driver's own setting for one that another client spells differently. */
function translate(name: string, value: string, given: URLSearchParams): [string, string][] | undefined {
  switch (name) {
    case 'target_session_attrs':
      // The driver takes a standby for `read-write`.
      return value === 'read-write' || value === 'primary' ? [[name, 'primary']] : undefined;
    case 'schema':
    case 'currentSchema':
      if (value === 'public') return [];
      // A pooler does not pass the search path on.
      if (given.get('pgbouncer') === 'true')
        refuse(`${name} with pgbouncer=true`, "Set the login's search_path instead.");
      return [['search_path', `"${value.replaceAll('"', '""')}"`]];
    case 'hostaddr':
      if (given.get('sslmode') === 'verify-full') refuse('hostaddr with sslmode=verify-full', 'Give only the host.');
      return [['host', value]];
    case 'host':
      return given.has('hostaddr') ? [] : undefined;
    case 'sslmode':
      return given.get('sslaccept') === 'strict' && value !== 'disable'
        ? []
        : [[name, value === 'no-verify' ? 'require' : value]];
    case 'sslaccept':
      return value === 'strict' && given.get('sslmode') !== 'disable' ? [['sslmode', 'verify-full']] : [];
    case 'requiressl':
      return value === '1' && !given.has('sslmode') ? [['sslmode', 'require']] : [];
    default:
      return undefined;
  }
}

/** Honours, drops or refuses each setting that the driver does not know. The rest, it reads or sends to the server. */
export function readConnectionUrl(text: string): ConnectionUrl {
  // `URL` cannot parse a list of hosts.
  const [, address = text, query = ''] = /^([^?]*)\?(.*)$/s.exec(text) ?? [];
  const given = new URLSearchParams(query);
  const settings = new URLSearchParams(
    [...given].flatMap(([name, value]): [string, string][] => {
      const translated = translate(name, value, given);
      if (translated) return translated;
      const limit = Object.hasOwn(limited, name) ? limited[name] : undefined;
      if (limit && !limit.harmless?.includes(value)) refuse(limit.harmless ? `${name}=${value}` : name, limit.fix);
      return limit || ignored.has(name) ? [] : [[name, value]];
    }),
  );
  const hosts = /\/\/(?:[^/]*@)?([^/]*)/.exec(address)?.[1] ?? '';
  // Given a `host` setting, the driver forgets the ports before the path. libpq does not.
  const ports = hosts.split(',').map((host) => /:(\d+)$/.exec(host)?.[1]);
  if (settings.has('host') && !settings.has('port') && ports.every(Boolean)) settings.set('port', ports.join());
  if ((settings.get('host') ?? hosts).includes(',')) settings.set('target_session_attrs', 'primary');
  return { url: settings.size > 0 ? `${address}?${settings}` : address, pooled: given.get('pgbouncer') === 'true' };
}

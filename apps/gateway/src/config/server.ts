import { isIP } from 'node:net';
import { resolve } from 'node:path';
import type { GatewayOptions } from '@a2a-gateway/gateway-core';
import { isHttpUrl, type Variables } from './variables.ts';

/** Where a gateway listens and keeps its files. The command line reads this too, to find it. */
export interface Location {
  host: string;
  port: number;
  dataDirectory: string;
}

export interface ServerConfig extends Location {
  workers: number;
  logLevel: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  manifestFile?: string;
  /** Passed to `createGateway` as they are. */
  options: Pick<GatewayOptions, 'publicUrl' | 'corsOrigins' | 'trustProxy' | 'trustPartId'>;
}

export function readLocation(variables: Variables): Location {
  return {
    host: variables.text('GATEWAY_HOST') ?? '127.0.0.1',
    port: variables.integer('GATEWAY_PORT', { min: 0, max: 65_535 }) ?? 8765,
    dataDirectory: resolve(variables.text('GATEWAY_DATA_DIR') ?? '.a2a-gateway'),
  };
}

function readCorsOrigins(variables: Variables): GatewayOptions['corsOrigins'] {
  if (variables.text('GATEWAY_CORS_ORIGINS') === '*') return '*';
  return variables
    .list('GATEWAY_CORS_ORIGINS', '* alone, or a list of origins such as https://app.example.com', isHttpUrl)
    ?.map((origin) => new URL(origin).origin);
}

function isProxyRange(text: string): boolean {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/(\d+))?$/.exec(text) ?? [];
  const width = { 4: 32, 6: 128 }[isIP(address)] ?? 0;
  return ['loopback', 'linklocal', 'uniquelocal'].includes(text) || (Number(bits) > 0 && Number(bits) <= width);
}

/** `true` is not offered: it would let any caller choose the address that it is counted under. */
function readTrustProxy(variables: Variables): GatewayOptions['trustProxy'] {
  const name = 'GATEWAY_TRUST_PROXY';
  if (/^\d+$/.test(variables.text(name) ?? '')) return variables.integer(name, { min: 0 });
  return variables.list(name, 'the number of proxies in front, or a list of their addresses or subnets', isProxyRange);
}

function readPublicUrl(variables: Variables): string | undefined {
  return variables.parse(
    'GATEWAY_PUBLIC_URL',
    'the address that callers use, such as https://agents.example.com',
    (text) => {
      if (!isHttpUrl(text)) return undefined;
      const { username, search, hash, hostname } = new URL(text);
      return username || search || hash || ['0.0.0.0', '[::]'].includes(hostname)
        ? undefined
        : text.replace(/\/+$/, '');
    },
  );
}

export function readServer(variables: Variables): ServerConfig {
  return {
    ...readLocation(variables),
    workers: variables.integer('GATEWAY_WORKERS', { max: 256 }) ?? 1,
    logLevel: variables.choice('GATEWAY_LOG_LEVEL', ['debug', 'info', 'warn', 'error', 'silent']) ?? 'info',
    manifestFile: variables.text('GATEWAY_ROUTES_CONFIG_PATH'),
    options: {
      publicUrl: readPublicUrl(variables),
      corsOrigins: readCorsOrigins(variables),
      trustProxy: readTrustProxy(variables),
      trustPartId: variables.flag('GATEWAY_TRUST_PART_ID'),
    },
  };
}

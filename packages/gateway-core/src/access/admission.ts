import type { IncomingMessage } from 'node:http';
import { HttpError, unauthorized } from '../http/http-error.ts';
import { silentLogger } from '../log-fields.ts';
import type { Logger } from '../logger.ts';
import { Pacer } from '../pacer.ts';
import { addressKey } from '../rate-limit/address-key.ts';
import { createLimiter, type RateLimitOptions } from '../rate-limit/limiter.ts';
import type { Authenticator } from './authenticator.ts';
import { mayUsePartition, partitionKey } from './partition.ts';
import { type Principal, withEffectiveRole } from './principal.ts';

/** The rules by which requests are let in. */
export interface AdmissionOptions {
  /** Several are asked in order, and the first that knows the credentials decides. */
  authenticate: Authenticator | readonly Authenticator[];
  /** Default: no limit, except on logins. */
  rateLimit?: RateLimitOptions;
  /** Lets credentials that name no partitions use any. Those tenants are then not kept apart. */
  trustPartId?: boolean;
  /** Default: nothing is logged. */
  logger?: Logger;
}

/** A request on any transport. Nothing in it is verified yet. */
export interface AdmissionRequest {
  /** Header names are lower-case. */
  request: Pick<IncomingMessage, 'headers'>;
  /** The caller's IP address, by which requests without valid credentials are limited. */
  address?: string;
  /** Leave out when the request concerns no partition. */
  endpoint?: string;
  /** Default: the `Part-Id` header. */
  part?: string;
  /** Whether credentials are required. Default: true. */
  auth?: boolean;
}

/** Lets a request in, or throws an `HttpError`: 400, 401, 403, 429 or 503. */
export type Admit = (
  request: AdmissionRequest,
) => Promise<{ principal: Principal | undefined; partition: string | undefined }>;

/** Anyone can name a partition on an open route, so only a caller who has signed in draws on its memory and time. */
export function ownerOf(principal: Principal | undefined, partition: string | undefined): string | undefined {
  return principal && (partition ?? `${principal.subject} in ${principal.partitions.join(', ')}`);
}

/**
 * Sign-in, tenant binding and the rate limit, for a transport that is not Express. Beside a gateway or router, use
 * its own `admit`, which shares the allowance.
 */
export function createAdmission(options: AdmissionOptions): Admit {
  return createPacedAdmission(options, new Pacer());
}

export function createPacedAdmission(options: AdmissionOptions, pacer: Pacer): Admit {
  const logger = options.logger ?? silentLogger;
  const authenticators = [options.authenticate].flat();
  const limiter = options.rateLimit && createLimiter(options.rateLimit, logger);
  if (options.trustPartId) {
    logger.warn({}, 'Part-Id is trusted: a token that names no partitions can use every tenant’s partition');
  }

  async function identify(request: AdmissionRequest['request']): Promise<Principal> {
    for (const authenticate of authenticators) {
      const principal = await authenticate(request as IncomingMessage);
      if (principal) return withEffectiveRole(principal);
    }
    throw unauthorized('Not authenticated');
  }

  function bind(principal: Principal, partition: string): Principal {
    if (mayUsePartition(principal, partition)) return principal;
    if (principal.partitions.length > 0) {
      throw new HttpError(403, `These credentials may not use the partition ${partition}.`);
    }
    if (options.trustPartId) return { ...principal, partitions: [partition] };
    throw new HttpError(
      403,
      `These credentials name no partitions. Add "partitions": [${JSON.stringify(partition)}] to the user's entry ` +
        "in users.json or to the token's claims, or put the user in a group that has it, then sign in again.",
    );
  }

  return async (incoming) => {
    let principal: Principal | undefined;
    let partition: string | undefined;
    try {
      if (incoming.auth !== false) principal = await identify(incoming.request);
      const named = namedPartition(incoming);
      if (principal && named !== undefined) principal = bind(principal, named);
      partition = named;
    } catch (error) {
      // Whoever sends again after each refusal is slowed as much as one who is let in.
      await pacer.turn(undefined);
      // Refusals count too, but never against the partition that was asked for.
      await limiter?.take(allowanceKey(incoming, principal, undefined));
      throw error;
    }
    try {
      if (limiter) await limiter.take(allowanceKey(incoming, principal, partition));
    } finally {
      await pacer.turn(ownerOf(principal, partition));
    }
    return { principal, partition };
  };
}

function namedPartition({ endpoint, part, request }: AdmissionRequest): string | undefined {
  if (endpoint === undefined) return undefined;
  if (part !== undefined) return partitionKey(endpoint, part);
  const header = request.headers['part-id'];
  if (typeof header !== 'string' || header === '') {
    throw new HttpError(400, 'Part-Id header is required to construct partition_key');
  }
  return partitionKey(endpoint, header);
}

function allowanceKey(
  { address }: AdmissionRequest,
  principal: Principal | undefined,
  partition: string | undefined,
): string {
  if (!principal) return `address\n${addressKey(address)}`;
  if (partition !== undefined) return `caller\n${principal.subject}\n${partition}`;
  // Two tenants may each have an "alice".
  return `subject\n${principal.subject}\n${principal.partitions.join('\n')}`;
}

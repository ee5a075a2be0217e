import type { IncomingHttpHeaders } from 'node:http';
import type { Precondition } from '@a2a-gateway/engine';
import { HttpError } from '@a2a-gateway/gateway-core';

/** Every save moves a row's time forward, on any replica. A built-in agent and unsaved defaults have no row. */
export function etagOf({ updatedAt }: { updatedAt?: Date } = {}): string {
  return `"${updatedAt?.getTime().toString(36) ?? 'unsaved'}"`;
}

/** A proxy that compresses a reply marks its tag as weak, and it is still the same version. */
function matches(header: string, etag: string | undefined): boolean {
  const tags = header.split(',').map((tag) => tag.trim().replace(/^W\//, ''));
  return etag !== undefined && (tags.includes('*') || tags.includes(etag));
}

/** `If-Match` and `If-None-Match` of RFC 9110, section 13.1, for a request that changes `what`. */
export function preconditionOf(headers: IncomingHttpHeaders, what: string): Precondition {
  const { 'if-match': wanted, 'if-none-match': unwanted } = headers;
  return (current) => {
    const etag = current && etagOf(current);
    if (wanted !== undefined && !matches(wanted, etag)) {
      const [cause, fix] = current
        ? [
            `Someone has changed ${what} since you read it, or If-Match is not its ETag with the quotes`,
            'Read it again',
          ]
        : [`Someone has deleted ${what}, or it never existed`, 'Leave out If-Match to create it'];
      throw new HttpError(412, `${cause}. Nothing was changed. ${fix}.`);
    }
    if (unwanted !== undefined && matches(unwanted, etag)) {
      throw new HttpError(412, `If-None-Match matches ${what}, which already exists. Nothing was changed.`);
    }
  };
}

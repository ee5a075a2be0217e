import { type ApiKeys, DaemonError, keyMayApprove } from '@a2a-gateway/engine';
import { type Authenticator, bearerToken, HttpError, principalFromClaims } from '@a2a-gateway/gateway-core';

function explainRefusal(error: unknown): never {
  if (DaemonError.is(error, 'forbidden'))
    throw new HttpError(401, error.message, { headers: { 'WWW-Authenticate': 'Bearer' } });
  throw DaemonError.is(error, 'unavailable') ? new HttpError(503, error.message, { cause: error }) : error;
}

/** Lets requests in by API key. */
export function keySignIn(keys: ApiKeys): Authenticator {
  return async (request) => {
    const key = bearerToken(request) ?? request.headers['x-api-key']?.toString();
    const verified = key && (await keys.verify(key).catch(explainRefusal));
    if (!verified) return undefined;
    const { partition, record, subject, version, rotatedBy } = verified;
    const principal = principalFromClaims({
      sub: subject,
      // Whatever the row says, a key never reaches beyond its partition.
      role: record.role === 'admin' ? 'operator' : record.role,
      partitions: [partition],
      agents: record.agents ?? undefined,
      exp: record.expiresAt ? record.expiresAt.getTime() / 1000 : undefined,
      key_id: record.id,
      key_version: version || undefined,
      mayApprove: keyMayApprove(record) ? undefined : false,
    });
    return { ...principal, issuedBy: record.createdBy, rotatedBy };
  };
}

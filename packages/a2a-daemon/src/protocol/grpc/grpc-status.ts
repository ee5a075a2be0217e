import { A2A_ERROR_DOMAIN } from '@a2a-js/sdk/errors';
import { encodeGrpcStatusDetails, GRPC_STATUS_DETAILS_BIN } from '@a2a-js/sdk/errors/grpc';
import { Metadata, type StatusObject, status } from '@grpc/grpc-js';
import type { A2aError } from '../a2a-error.ts';

export function toGrpcStatus({ grpcStatus, message, reason, field, domain, headers }: A2aError): StatusObject {
  const code = status[grpcStatus];
  // The message is percent-encoded into a trailer, which a lone surrogate would break.
  const details = message.toWellFormed();
  const metadata = new Metadata();
  if (domain === A2A_ERROR_DOMAIN) {
    metadata.set(GRPC_STATUS_DETAILS_BIN, encodeGrpcStatusDetails(code, details, reason, field ? { field } : {}));
  }
  if (headers['Retry-After']) metadata.set('retry-after', headers['Retry-After']);
  return { code, details, metadata };
}

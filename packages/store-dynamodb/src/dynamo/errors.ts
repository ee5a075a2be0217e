import { DaemonError } from '@a2a-gateway/engine/store';
import { DynamoDBServiceException } from '@aws-sdk/client-dynamodb';

/** Refusals that pass. The SDK has already tried these again, with backoff. */
const throttling = [
  'ProvisionedThroughputExceededException',
  'ThrottlingException',
  'RequestLimitExceeded',
  'LimitExceededException',
];

export function isNamed(error: unknown, name: string): error is DynamoDBServiceException {
  return error instanceof Error && error.name === name;
}

export function unavailable(cause: string): DaemonError {
  return new DaemonError('unavailable', 'The database is unavailable. Try again shortly.', { cause: new Error(cause) });
}

/** Sorts the SDK's error into "try again later" and a fault, and drops the request that it carries. */
export function toStoreError(error: unknown): Error {
  const { name, message } = error as Error;
  const isRefusal = error instanceof DynamoDBServiceException && (error.$metadata.httpStatusCode ?? 500) < 500;
  const isFault = (isRefusal && !throttling.includes(name)) || !('$metadata' in (error as Error));
  const text = `DynamoDB: ${name}: ${message || Reflect.get(error as Error, 'code')}`;
  return isFault ? new Error(text) : unavailable(text);
}

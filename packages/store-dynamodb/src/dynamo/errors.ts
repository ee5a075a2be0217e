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

/** The SDK marks whatever is thrown while it sends a request, a bug included, so an outage is told by its kind. */
function isOutage(error: Error): boolean {
  if (error instanceof DynamoDBServiceException)
    return (error.$metadata.httpStatusCode ?? 500) >= 500 || throttling.includes(error.name);
  if (!('$metadata' in error) || error instanceof TypeError || error instanceof RangeError) return false;
  // A proxy's error page is no JSON.
  const isGarbled = error instanceof SyntaxError && '$response' in error;
  return isGarbled || 'code' in error || error.name === 'TimeoutError' || error.name === 'AbortError';
}

/** Sorts the SDK's error into "try again later" and a fault, and drops the request that it carries. */
export function toStoreError(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(`DynamoDB: ${error}`);
  const text = `DynamoDB: ${error.name}: ${error.message || Reflect.get(error, 'code')}`;
  return isOutage(error) ? unavailable(text) : new Error(text);
}

import { partitionKey, splitPartition } from '@a2a-gateway/gateway-core';

/** What the handlers use of Lambda's context. */
export interface LambdaContext {
  getRemainingTimeInMillis(): number;
}

/** Payload format 2.0 (function URLs, HTTP APIs) or 1.0 (REST APIs), or a load balancer's. */
export interface HttpEvent {
  headers?: Record<string, string> | null;
  multiValueHeaders?: Record<string, string[]> | null;
  body?: string | null;
  isBase64Encoded?: boolean;
  rawPath?: string;
  rawQueryString?: string;
  httpMethod?: string;
  path?: string;
  queryStringParameters?: Record<string, string> | null;
  multiValueQueryStringParameters?: Record<string, string[]> | null;
  requestContext: {
    domainName?: string;
    stage?: string;
    elb?: object;
    http?: { method: string; sourceIp: string };
    identity?: { sourceIp: string };
  };
}

/** SilvaEngine's event: a JSON-RPC request with its tenant beside it. */
export interface DirectEvent {
  id?: unknown;
  partition_key?: unknown;
  endpoint_id?: unknown;
  part_id?: unknown;
  metadata?: { part_id?: unknown };
}

export type LambdaEvent =
  { kind: 'http'; event: HttpEvent } | { kind: 'direct'; event: DirectEvent } | { kind: 'scheduled' };

export function classify(event: unknown): LambdaEvent {
  const fields = Object(event);
  if (fields.requestContext?.http || (fields.requestContext && fields.httpMethod))
    return { kind: 'http', event: fields };
  if (fields['detail-type'] === 'Scheduled Event') return { kind: 'scheduled' };
  if ('method' in fields) return { kind: 'direct', event: fields };
  throw new Error(
    'Send a function URL, API Gateway proxy or load balancer event, a scheduled event, or a JSON-RPC request.',
  );
}

export function isFromApiGateway({ requestContext }: HttpEvent): boolean {
  return !requestContext.elb && !requestContext.domainName?.includes('.lambda-url.');
}

export function partitionOf({ partition_key, endpoint_id, part_id, metadata }: DirectEvent): string {
  const { endpoint, part } =
    typeof partition_key === 'string'
      ? splitPartition(partition_key)
      : { endpoint: endpoint_id, part: part_id ?? metadata?.part_id };
  if (typeof endpoint !== 'string' || typeof part !== 'string')
    throw new Error('Name the tenant with endpoint_id and part_id.');
  return partitionKey(endpoint, part);
}

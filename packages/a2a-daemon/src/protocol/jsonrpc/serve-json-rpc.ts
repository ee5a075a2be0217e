import type { Access } from '@a2a-gateway/engine';
import type { EntryPoint } from '@a2a-gateway/gateway-core';
import { A2aError, toA2aError } from '../a2a-error.ts';
import {
  accessOf,
  type HttpExchange,
  httpCall,
  openStream,
  readBody,
  requestedVersion,
  sendJson,
} from '../http-exchange.ts';
import { operations } from '../operations.ts';
import type { Services } from '../services.ts';
import { TaskStream } from '../task-stream.ts';
import { isJsonObject } from '../wire/json.ts';
import { findMethod, type Method } from './methods.ts';

type RequestId = string | number | null;

function invalid(field: string, problem: string): A2aError {
  return new A2aError('INVALID_REQUEST', `${field} ${problem}.`, { field });
}

function idOf(body: unknown): RequestId {
  const id = isJsonObject(body) ? body.id : null;
  return typeof id === 'string' || typeof id === 'number' ? id : null;
}

function readEnvelope(body: unknown): { method: string; params: unknown } {
  if (!isJsonObject(body)) {
    throw new A2aError('INVALID_REQUEST', 'The body must be one JSON-RPC request object. Batches are not supported.');
  }
  if (body.jsonrpc !== '2.0') throw invalid('jsonrpc', 'must be "2.0"');
  if ((body.id ?? null) !== idOf(body)) throw invalid('id', 'must be a string or a number');
  if (typeof body.method !== 'string' || body.method === '') throw invalid('method', 'must be a method’s name');
  return { method: body.method, params: body.params ?? {} };
}

/** Python's 0.3 client reads a streaming call's error only from an event. */
function expectsEvent({ request }: HttpExchange, method: Method | undefined): boolean {
  const streams = method?.name === 'SendStreamingMessage' || method?.name === 'SubscribeToTask';
  return streams && method.dialect.version === '0.3' && request.headers.accept?.includes('text/event-stream') === true;
}

function sendError(exchange: HttpExchange, cause: unknown, id: RequestId, method?: Method): void {
  const error = toA2aError(cause, exchange.context.logger);
  if (exchange.response.headersSent) return void exchange.response.destroy();
  const text = JSON.stringify({ jsonrpc: '2.0', id, error: error.toJsonRpc(method?.dialect.version ?? '1.0') });
  if (error.jsonRpcHttpStatus === 200 && expectsEvent(exchange, method)) {
    const stream = openStream(exchange);
    stream.send(text);
    stream.end();
  } else {
    sendJson(exchange.response, error.jsonRpcHttpStatus, text, error.headers);
  }
}

/** Answers one parsed JSON-RPC request, in 1.0 or 0.3. Without `access.agentId`, a new task goes to the default agent. */
export async function serveJsonRpc(
  services: Services,
  access: Access,
  body: unknown,
  exchange: HttpExchange,
): Promise<void> {
  const id = idOf(body);
  let method: Method | undefined;
  try {
    const { method: name, params } = readEnvelope(body);
    method = findMethod(name, requestedVersion(exchange.request));
    const result = await operations[method.name](
      httpCall(exchange, { services, access, dialect: method.dialect, params }),
    );
    const before = `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`;
    if (result instanceof TaskStream) result.pipe(() => openStream(exchange), { before, after: '}' });
    else sendJson(exchange.response, 200, `${before}${JSON.stringify(result)}}`);
  } catch (error) {
    sendError(exchange, error, id, method);
  }
}

export function jsonRpcEntryPoint(services: Services): EntryPoint {
  return (request, response, context) => {
    const exchange = { request, response, context };
    const access = accessOf(exchange);
    return readBody(exchange).then(
      (body) => serveJsonRpc(services, access, body, exchange),
      (error: unknown) => sendError(exchange, error, null),
    );
  };
}

import type { EventStream } from '@a2a-gateway/gateway-core';
import { toA2aError } from '../../protocol/a2a-error.ts';
import type { A2aCall } from '../../protocol/call.ts';
import {
  accessOf,
  type HttpExchange,
  httpCall,
  openStream,
  readBody,
  requestedVersion,
  sendJson,
} from '../../protocol/http-exchange.ts';
import { serveJsonRpc } from '../../protocol/jsonrpc/serve-json-rpc.ts';
import type { Services } from '../../protocol/services.ts';
import { type Sink, TaskStream } from '../../protocol/task-stream.ts';
import { errorResponse, type RpcResponse, resultOf, scopeTo } from './dispatch.ts';
import { replyTo } from './reply.ts';
import { type RpcRequest, readRpcRequest, requestId } from './rpc-request.ts';
import { startSend } from './send.ts';
import { readSendParams } from './send-params.ts';

/** Told of each request that was understood. A standard stream has no one response. */
export type Report = (request: RpcRequest, response?: RpcResponse) => void;

/** Streams the task's events as 1.0 does, and last the message with the whole reply. */
async function streamSend(
  call: A2aCall,
  exchange: HttpExchange,
  { id, report }: { id: RpcResponse['id']; report(response: RpcResponse): void },
): Promise<void> {
  function finish(stream: EventStream, reply: () => object): void {
    if (stream.closed) return;
    let response: RpcResponse;
    try {
      response = { jsonrpc: '2.0', id, result: reply() };
    } catch (error) {
      response = errorResponse(id, toA2aError(error, exchange.context.logger));
    }
    stream.send(JSON.stringify(response));
    stream.end();
    report(response);
  }

  const started = await startSend(call, readSendParams(call.params));
  if (!('snapshot' in started)) return finish(openStream(exchange), () => started);
  const openSink = (): Sink => {
    const stream = openStream(exchange);
    return {
      send: (data) => stream.send(data),
      onClose: (listener) => stream.onClose(listener),
      end: () => finish(stream, () => replyTo(started.current(), started.notice)),
    };
  };
  const options = { writer: call.dialect.writer, endsAtPause: started.notice !== undefined };
  const envelope = { before: `{"jsonrpc":"2.0","id":${JSON.stringify(id)},"result":`, after: '}' };
  new TaskStream(started, options).pipe(openSink, envelope);
}

/** Answers a POST to `/{ep}/a2a`, in whichever dialect it speaks. */
export async function serveRpc(services: Services, exchange: HttpExchange, report: Report = () => {}): Promise<void> {
  let id: RpcResponse['id'] = null;
  let request: RpcRequest | undefined;
  try {
    const body = await readBody(exchange);
    id = requestId(body);
    const read = readRpcRequest(body, requestedVersion(exchange.request));
    request = read;
    const { method, params, operation, dialect, isSilvaEngine } = read;
    const access = scopeTo(accessOf(exchange), read);
    const streams = operation === 'SendStreamingMessage' || operation === 'SubscribeToTask';
    if (streams && !isSilvaEngine) {
      await serveJsonRpc(services, access, { jsonrpc: '2.0', id, method, params }, exchange);
      return report(read);
    }
    const call = httpCall(exchange, { services, access, dialect, params });
    if (streams && exchange.request.headers.accept?.includes('text/event-stream'))
      return await streamSend(call, exchange, { id, report: (response) => report(read, response) });

    const response: RpcResponse = { jsonrpc: '2.0', id, result: await resultOf(read, call) };
    sendJson(exchange.response, 200, JSON.stringify(response));
    report(read, response);
  } catch (cause) {
    const error = toA2aError(cause, exchange.context.logger);
    if (exchange.response.headersSent || exchange.response.closed) return void exchange.response.destroy();
    const response = errorResponse(id, error, request);
    // SilvaEngine's clients expect every JSON-RPC error under HTTP 200.
    const status = request?.isSilvaEngine ? 200 : error.jsonRpcHttpStatus;
    sendJson(exchange.response, status, JSON.stringify(response), error.headers);
    if (request) report(request, response);
  }
}

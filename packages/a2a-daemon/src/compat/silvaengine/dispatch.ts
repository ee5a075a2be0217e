import type { Access } from '@a2a-gateway/engine';
import { DaemonError, isFinal } from '@a2a-gateway/engine';
import { A2aError, toA2aError } from '../../protocol/a2a-error.ts';
import type { A2aCall } from '../../protocol/call.ts';
import { operations, reserving } from '../../protocol/operations.ts';
import { parseParams } from '../../protocol/requests/fields.ts';
import type { Services } from '../../protocol/services.ts';
import { findOldTask } from './old-tasks.ts';
import { type RpcRequest, readRpcRequest, requestId } from './rpc-request.ts';
import { send } from './send.ts';
import { namedAgent } from './send-params.ts';

/** A JSON-RPC response. */
export type RpcResponse = { jsonrpc: '2.0'; id: string | number | null } & ({ result: unknown } | { error: object });

export function errorResponse(id: RpcResponse['id'], error: A2aError, request?: RpcRequest): RpcResponse {
  return { jsonrpc: '2.0', id, error: error.toJsonRpc(request?.dialect.version ?? '1.0') };
}

/** This address has no agent of its own, so `metadata.agent_uuid` picks one, in the standard dialects too. */
export function scopeTo(access: Access, { operation, params, isSilvaEngine }: RpcRequest): Access {
  const sends = operation === 'SendMessage' || operation === 'SendStreamingMessage';
  const isScoped = sends ? !isSilvaEngine : operation === 'ListTasks' || operation === 'GetExtendedAgentCard';
  return isScoped ? { ...access, agentId: namedAgent(params) } : access;
}

async function findTask({ services, access, dialect, params }: A2aCall): Promise<object> {
  const { id, historyLength } = parseParams(dialect.requests.task, params);
  const task = await services.engine
    .tasks(access)
    .get(id)
    .catch(async (error: unknown) => {
      const old = DaemonError.is(error, 'task-not-found') && (await findOldTask(services.engine, access, id));
      if (old) return old;
      throw error;
    });
  return dialect.writer.task(task, { historyLength });
}

async function sendAsEvents(call: A2aCall): Promise<object> {
  return { status: 'streaming_complete', events_emitted: 1, events: [await send(call, { streams: true })] };
}

const getTask = reserving(findTask, { refusable: true });
const sendMessage = reserving((call) => send(call, { streams: false }), { refusable: false });
const sendStreamingMessage = reserving(sendAsEvents, { refusable: false });

/** A finished task comes back unchanged. */
async function cancelTask(call: A2aCall): Promise<unknown> {
  try {
    return await operations.CancelTask(call);
  } catch (error) {
    if (DaemonError.is(error, 'not-cancelable')) return getTask(call);
    if (!DaemonError.is(error, 'task-not-found')) throw error;
    const { id } = parseParams(call.dialect.requests.task, call.params);
    const old = await findOldTask(call.services.engine, call.access, id);
    if (!old) throw error;
    if (isFinal(old.status)) return call.dialect.writer.task(old);
    throw new DaemonError(
      'not-cancelable',
      `Task ${id} is only a record, and nothing runs. Change it through GraphQL.`,
    );
  }
}

/** The result of any request that is not answered with a stream. */
export async function resultOf({ operation, isSilvaEngine }: RpcRequest, call: A2aCall): Promise<unknown> {
  if (operation === 'GetTask') return getTask(call);
  if (isSilvaEngine && operation === 'CancelTask') return cancelTask(call);
  if (isSilvaEngine && operation === 'SendMessage') return sendMessage(call);
  if (isSilvaEngine && operation === 'SendStreamingMessage') return sendStreamingMessage(call);
  if (operation === 'SendStreamingMessage' || operation === 'SubscribeToTask')
    throw new A2aError('UNSUPPORTED_OPERATION', 'A direct call cannot stream. Send the message, or get the task.');
  return operations[operation](call);
}

/** Settings for one call of `daemon.dispatch`. */
export interface DispatchOptions {
  /** For the extended card. */
  publicUrl: string;
  /** Stops the wait for a reply. The task goes on. */
  signal?: AbortSignal;
}

/** Answers a request to `/{ep}/a2a` without HTTP. It never throws: a refusal is a JSON-RPC error. */
export async function dispatch(
  services: Services,
  access: Access,
  body: unknown,
  { publicUrl, signal }: DispatchOptions,
): Promise<RpcResponse> {
  const id = requestId(body);
  let request: RpcRequest | undefined;
  try {
    request = readRpcRequest(body, undefined);
    const result = await resultOf(request, {
      services,
      access: scopeTo(access, request),
      dialect: request.dialect,
      params: request.params,
      traceparent: undefined,
      publicUrl: () => publicUrl,
      onLeave: (listener) => (signal?.aborted ? listener() : signal?.addEventListener('abort', listener)),
    });
    return { jsonrpc: '2.0', id, result };
  } catch (error) {
    return errorResponse(id, toA2aError(error, services.logger), request);
  }
}

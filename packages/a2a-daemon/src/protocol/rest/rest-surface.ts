import type { HttpError } from '@a2a-gateway/gateway-core';
import type { RestErrorBody } from '@a2a-js/sdk/errors';
import type { Surface } from '../../surface.ts';
import { A2aError, fromHttpError, toA2aError } from '../a2a-error.ts';
import { agentRoute } from '../cards/agent-address.ts';
import { type Dialect, v1Dialect, v03RestDialect } from '../dialects.ts';
import {
  accessOf,
  type HttpExchange,
  httpCall,
  openStream,
  queryOf,
  readBody,
  requestedVersion,
  sendJson,
} from '../http-exchange.ts';
import { type OperationName, operations } from '../operations.ts';
import type { Services } from '../services.ts';
import { TaskStream } from '../task-stream.ts';
import { isJsonObject } from '../wire/json.ts';

interface Resource {
  name: OperationName;
  methods: string[];
  /** Its parameters are named as the request's fields. */
  path: string;
  v03Path?: string;
  hasBody?: true;
}

const pushes = '/tasks/{taskId}/pushNotificationConfigs';

const resources: readonly Resource[] = [
  { name: 'SendMessage', methods: ['POST'], path: '/message:send', hasBody: true },
  { name: 'SendStreamingMessage', methods: ['POST'], path: '/message:stream', hasBody: true },
  // The specification's text says POST and its protobuf says GET.
  { name: 'SubscribeToTask', methods: ['GET', 'POST'], path: '/tasks/{id}:subscribe' },
  { name: 'CancelTask', methods: ['POST'], path: '/tasks/{id}:cancel' },
  { name: 'GetTask', methods: ['GET'], path: '/tasks/{id}' },
  { name: 'ListTasks', methods: ['GET'], path: '/tasks' },
  { name: 'CreateTaskPushNotificationConfig', methods: ['POST'], path: pushes, hasBody: true },
  { name: 'ListTaskPushNotificationConfigs', methods: ['GET'], path: pushes },
  { name: 'GetTaskPushNotificationConfig', methods: ['GET'], path: `${pushes}/{id}` },
  { name: 'DeleteTaskPushNotificationConfig', methods: ['DELETE'], path: `${pushes}/{id}` },
  { name: 'GetExtendedAgentCard', methods: ['GET'], path: '/extendedAgentCard', v03Path: '/card' },
];

async function readParams(exchange: HttpExchange, { hasBody }: Resource): Promise<object> {
  const sent = hasBody ? await readBody(exchange) : queryOf(exchange.request);
  if (!isJsonObject(sent)) throw new A2aError('INVALID_REQUEST', 'The body must be a JSON object.');
  // The path comes last, so that it wins over either spelling of the same field.
  const { taskId: _, task_id: __, ...rest } = sent;
  return { ...rest, ...exchange.request.params };
}

/** The names from which the Java SDK makes its own errors. It shows the message of any other. */
const javaClasses: Partial<Record<A2aError['reason'], string>> = {
  PARSE_ERROR: 'io.a2a.spec.JSONParseError',
  INVALID_REQUEST: 'io.a2a.spec.InvalidRequestError',
  INVALID_PARAMS: 'io.a2a.spec.InvalidParamsError',
  INTERNAL_ERROR: 'io.a2a.spec.InternalError',
  TASK_NOT_FOUND: 'io.a2a.spec.TaskNotFoundError',
  TASK_NOT_CANCELABLE: 'io.a2a.spec.TaskNotCancelableError',
  UNSUPPORTED_OPERATION: 'io.a2a.spec.UnsupportedOperationError',
  CONTENT_TYPE_NOT_SUPPORTED: 'io.a2a.spec.ContentTypeNotSupportedError',
};

function errorBody(error: A2aError, { version }: Dialect): object {
  // The JavaScript SDK reads a 0.3 refusal as a JSON-RPC error. The Java SDK fails unless it also has `error`.
  if (version === '0.3') return { ...error.toJsonRpc(version), error: javaClasses[error.reason] ?? error.reason };
  return {
    error: { code: error.httpStatus, status: error.grpcStatus, message: error.message, details: error.details() },
  } satisfies RestErrorBody;
}

async function serve(services: Services, resource: Resource, dialect: Dialect, exchange: HttpExchange): Promise<void> {
  const { request, response, context } = exchange;
  const asksForA2aJson = dialect.version === '1.0' && request.headers.accept?.includes('application/a2a+json');
  const contentType = { 'Content-Type': asksForA2aJson ? 'application/a2a+json' : 'application/json' };
  try {
    // The path names the version, so the header only has to be one that exists.
    requestedVersion(request);
    const params = await readParams(exchange, resource);
    const result = await operations[resource.name](
      httpCall(exchange, { services, access: accessOf(exchange), dialect, params }),
    );
    if (result instanceof TaskStream) result.pipe(() => openStream(exchange));
    else sendJson(response, 200, JSON.stringify(result), contentType);
  } catch (cause) {
    const error = toA2aError(cause, context.logger);
    if (response.headersSent) response.destroy();
    else
      sendJson(response, error.httpStatus, JSON.stringify(errorBody(error, dialect)), {
        ...contentType,
        ...error.headers,
      });
  }
}

/** HTTP+JSON: 1.0 under the agent's address, and 0.3 under its `/v1`. */
export function restSurface(services: Services): Surface {
  const served = resources.flatMap((resource) => [
    { resource, dialect: v1Dialect, entryPoint: `rest${resource.name}`, path: resource.path },
    {
      resource,
      dialect: v03RestDialect,
      entryPoint: `restV03${resource.name}`,
      path: `/v1${resource.v03Path ?? resource.path}`,
    },
  ]);
  return {
    entryPoints: Object.fromEntries(
      served.map(({ resource, dialect, entryPoint }) => [
        entryPoint,
        (request, response, context) => serve(services, resource, dialect, { request, response, context }),
      ]),
    ),
    routes: served.map(({ resource: { methods }, dialect, entryPoint, path }) => ({
      // Some clients append the path to a URL that already ends in a slash.
      path: `${agentRoute}/${path}`,
      methods,
      entryPoint,
      core: true,
      // A bad token is refused before the entry point runs, and clients read that body in the same way.
      errorFields: (error: HttpError) => errorBody(fromHttpError(error), dialect),
    })),
  };
}

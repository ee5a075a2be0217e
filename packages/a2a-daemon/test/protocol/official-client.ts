import * as a2a from '@a2a-js/sdk';
import {
  ClientFactory,
  DefaultAgentCardResolver,
  JsonRpcTransportFactory,
  RestTransportFactory,
} from '@a2a-js/sdk/client';
import { GrpcTransportFactory } from '@a2a-js/sdk/client/grpc';

export const bindings = [
  { binding: 'JSONRPC', version: '1.0' },
  { binding: 'HTTP+JSON', version: '1.0' },
  { binding: 'GRPC', version: '1.0' },
  { binding: 'JSONRPC', version: '0.3' },
  // This transport of @a2a-js/sdk 1.3 loses `append` as it decodes. Python's client checks that it is sent.
  { binding: 'HTTP+JSON', version: '0.3', losesAppend: true },
];

export type Binding = (typeof bindings)[number] & { headers?: Record<string, string> };
export type Connection = Awaited<ReturnType<typeof connect>>;
type Loose = ReturnType<typeof JSON.parse>;

const taskJson = (task: unknown): Loose => a2a.Task.toJSON(task as a2a.Task);

async function* eventsJson(events: AsyncIterable<a2a.StreamResponse>): AsyncGenerator<Loose> {
  for await (const event of events) yield a2a.StreamResponse.toJSON(event);
}

/** The official client, from an agent's URL and a token alone. It takes and gives 1.0 JSON, whatever it speaks. */
export async function connect(url: string, token: string, { binding, version, headers }: Binding, tenant?: string) {
  const legacyCompat = { enabled: true };
  const card = await new DefaultAgentCardResolver().resolve(url);
  const supportedInterfaces = card.supportedInterfaces
    .filter((offered) => offered.protocolBinding === binding && offered.protocolVersion === version)
    .map((offered) => ({ ...offered, tenant: tenant ?? offered.tenant }));
  const transports = [
    new JsonRpcTransportFactory({ legacyCompat }),
    new RestTransportFactory({ legacyCompat }),
    new GrpcTransportFactory(),
  ];
  const client = await new ClientFactory({ transports }).createFromAgentCard({ ...card, supportedInterfaces });
  const options = { serviceParameters: { Authorization: `Bearer ${token}`, ...headers } };
  const Push = a2a.TaskPushNotificationConfig;
  return {
    client,
    send: async (message: object, rest: object = {}) =>
      taskJson(await client.sendMessage(a2a.SendMessageRequest.fromJSON({ message, ...rest }), options)),
    stream: (message: object, signal?: AbortSignal) =>
      eventsJson(client.sendMessageStream(a2a.SendMessageRequest.fromJSON({ message }), { ...options, signal })),
    subscribe: (id: string) => eventsJson(client.resubscribeTask({ id, tenant: '' }, options)),
    get: async (id: string, historyLength?: number) =>
      taskJson(await client.getTask({ id, historyLength, tenant: '' }, options)),
    cancel: async (id: string) => taskJson(await client.cancelTask(a2a.CancelTaskRequest.fromJSON({ id }), options)),
    list: async (request: object): Promise<Loose> =>
      a2a.ListTasksResponse.toJSON(await client.listTasks(a2a.ListTasksRequest.fromJSON(request), options)),
    setPush: async (config: object): Promise<Loose> =>
      Push.toJSON(await client.createTaskPushNotificationConfig(Push.fromJSON(config), options)),
    getPush: async (taskId: string, id: string): Promise<Loose> =>
      Push.toJSON(await client.getTaskPushNotificationConfig({ taskId, id, tenant: '' }, options)),
    async listPushes(taskId: string): Promise<Loose[]> {
      const request = a2a.ListTaskPushNotificationConfigsRequest.fromJSON({ taskId });
      return (await client.listTaskPushNotificationConfig(request, options)).configs.map(Push.toJSON);
    },
    deletePush: (taskId: string, id: string) =>
      client.deleteTaskPushNotificationConfig({ taskId, id, tenant: '' }, options),
    extendedCard: () => client.getAgentCard(options),
  };
}

/** The answer that a client has after these events. */
export function answerIn(events: Loose[], { losesAppend }: Partial<Binding> = {}): string {
  let answer = '';
  for (const { task, artifactUpdate } of events) {
    if (task) answer = answerOf(task);
    if (artifactUpdate?.artifact.artifactId !== 'answer') continue;
    answer = (artifactUpdate.append || losesAppend ? answer : '') + artifactUpdate.artifact.parts[0].text;
  }
  return answer;
}

export function answerOf(task: Loose): string {
  return task.artifacts?.find(({ artifactId }: Loose) => artifactId === 'answer')?.parts[0].text ?? '';
}

/** The state of a task or an event, such as `input_required`. */
export function stateOf(value: Loose): string | undefined {
  return (value.task ?? value.statusUpdate ?? value).status?.state.replace('TASK_STATE_', '').toLowerCase();
}

/** Reads on until an event matches, and leaves the stream open. */
export async function readUntil(stream: AsyncGenerator<Loose>, matches: (event: Loose) => unknown): Promise<Loose[]> {
  const events = [];
  do {
    const { value, done } = await stream.next();
    if (done) throw new Error(`The stream ended early, after ${JSON.stringify(events)}`);
    events.push(value);
  } while (!matches(events.at(-1)));
  return events;
}

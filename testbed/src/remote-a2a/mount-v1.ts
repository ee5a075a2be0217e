import { randomUUID } from 'node:crypto';
import { AgentCard, Message, type Part, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk';
import {
  AgentEvent,
  type AgentExecutor,
  DefaultRequestHandler,
  type ExecutionEventBus,
  InMemoryTaskStore,
} from '@a2a-js/sdk/server';
import { jsonRpcHandler, restHandler, UserBuilder } from '@a2a-js/sdk/server/express';
import type { Router } from 'express';
import type { Publisher, ScriptedAgent, WirePart } from './scripted-agent.ts';

/** Serves the agent with @a2a-js/sdk 1.x. */
export function mountV1(router: Router, agent: ScriptedAgent, url: string, streaming: boolean, binding: string): void {
  const executor: AgentExecutor = {
    async execute({ taskId, contextId, task, userMessage: { messageId, parts } }, bus) {
      const message = { taskId, contextId, messageId, parts: parts.map(toWire), isReply: task !== undefined };
      await agent.execute(message, publisher(bus, taskId, contextId, task));
    },
    cancelTask: async (taskId, bus) => agent.cancel(taskId, publisher(bus, taskId, agent.contextOf(taskId))),
  };
  const card = {
    name: 'Scripted',
    description: 'A scripted agent',
    version: '1',
    supportedInterfaces: [{ url: `${url}/rpc`, protocolBinding: binding, protocolVersion: '1.0' }],
    capabilities: { streaming },
  };
  const requestHandler = new DefaultRequestHandler(AgentCard.fromJSON(card), new InMemoryTaskStore(), executor);
  const serve = binding === 'JSONRPC' ? jsonRpcHandler : restHandler;
  router.get('/.well-known/agent-card.json', (_request, response) => response.json(card));
  router.use('/rpc', serve({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
}

function publisher(bus: ExecutionEventBus, taskId: string, contextId: string, task?: Task): Publisher {
  const messageOf = (parts: WirePart[]): object => ({
    messageId: randomUUID(),
    role: 'ROLE_AGENT',
    parts: parts.map(toJson),
  });
  return {
    task() {
      const submitted = { id: taskId, contextId, status: { state: 'TASK_STATE_SUBMITTED' } };
      bus.publish(AgentEvent.task(task ?? Task.fromJSON(submitted)));
    },
    message: (parts) => bus.publish(AgentEvent.message(Message.fromJSON(messageOf(parts)))),
    status(name, parts) {
      const state = `TASK_STATE_${name.toUpperCase().replace('-', '_')}`;
      const status = { state, message: parts && messageOf(parts), timestamp: new Date().toISOString() };
      bus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })));
    },
    artifact(artifactId, parts, { append, name } = {}) {
      const artifact = { artifactId, name, parts: parts.map(toJson) };
      bus.publish(AgentEvent.artifactUpdate(TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, append, artifact })));
    },
  };
}

function toJson(part: WirePart): object {
  if (part.kind !== 'file') return part;
  const { file } = part;
  return {
    filename: file.name,
    mediaType: file.mimeType,
    ...('uri' in file ? { url: file.uri } : { raw: file.bytes }),
  };
}

function toWire({ content, filename: name, mediaType: mimeType }: Part): WirePart {
  if (content?.$case === 'text') return { kind: 'text', text: content.value };
  if (content?.$case === 'url') return { kind: 'file', file: { name, mimeType, uri: content.value } };
  if (content?.$case !== 'raw') return { kind: 'data', data: content?.value };
  return { kind: 'file', file: { name, mimeType, bytes: Buffer.from(content.value).toString('base64') } };
}

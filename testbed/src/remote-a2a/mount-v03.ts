import type { Task } from 'a2a-sdk-0.3';
import {
  type AgentExecutor,
  DefaultRequestHandler,
  type ExecutionEventBus,
  InMemoryTaskStore,
} from 'a2a-sdk-0.3/server';
import { agentCardHandler, jsonRpcHandler, UserBuilder } from 'a2a-sdk-0.3/server/express';
import type { Router } from 'express';
import { agentMessage, type Publisher, type ScriptedAgent } from './scripted-agent.ts';

/** Serves the agent with @a2a-js/sdk 0.3. */
export function mountV03(router: Router, agent: ScriptedAgent, url: string, streaming: boolean): void {
  const executor: AgentExecutor = {
    async execute({ taskId, contextId, task, userMessage: { messageId, parts } }, bus) {
      const message = { taskId, contextId, messageId, parts, isReply: task !== undefined };
      await agent.execute(message, publisher(bus, taskId, contextId, task));
      bus.finished();
    },
    cancelTask: async (taskId, bus) => agent.cancel(taskId, publisher(bus, taskId, agent.contextOf(taskId))),
  };
  const card = {
    name: 'Scripted',
    description: 'A scripted agent',
    version: '1',
    protocolVersion: '0.3.0',
    url: `${url}/rpc`,
    capabilities: { streaming },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [],
  };
  const requestHandler = new DefaultRequestHandler(card, new InMemoryTaskStore(), executor);
  router.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }));
  router.use('/rpc', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }));
}

function publisher(bus: ExecutionEventBus, taskId: string, contextId: string, task?: Task): Publisher {
  return {
    task: () => bus.publish(task ?? { kind: 'task', id: taskId, contextId, status: { state: 'submitted' } }),
    message: (parts) => bus.publish(agentMessage(parts)),
    status(state, parts) {
      const status = { state, message: parts && agentMessage(parts), timestamp: new Date().toISOString() };
      bus.publish({ kind: 'status-update', taskId, contextId, status, final: state !== 'working' });
    },
    artifact(artifactId, parts, { append, name } = {}) {
      bus.publish({ kind: 'artifact-update', taskId, contextId, append, artifact: { artifactId, name, parts } });
    },
  };
}

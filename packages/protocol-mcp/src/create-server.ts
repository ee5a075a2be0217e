import { McpServer, ProtocolError, ProtocolErrorCode } from '@modelcontextprotocol/server';
import { TasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { describeAskTool, findAgentId } from './agent-tools.ts';
import { type Caller, explain } from './caller.ts';
import { createTaskStore, guarded } from './task-store.ts';
import { askTool, taskTools } from './tools.ts';

const instructions =
  'Each ask_ tool gives a task to another agent. A result that is not final says which tool to call next. ' +
  'When an agent needs approval, show the user its action and the link: only a person can approve, and no tool does.';

/** The tools depend on the caller, and a call needs only one, so they are looked up rather than registered. */
export function createServer(caller: Caller, version = '1.0.0'): McpServer {
  const { access, agents, logger } = caller;
  const mcp = new McpServer(
    { name: 'a2a-gateway', version },
    {
      instructions,
      extensions: [new TasksExtension(createTaskStore(caller))],
      cacheHints: { 'tools/list': { ttlMs: 10_000, cacheScope: 'private' } },
      logger: { warn: (text) => logger.warn({}, String(text)) },
    },
  );
  const { server } = mcp;
  server.registerCapabilities({ tools: { listChanged: false } });

  server.setRequestHandler('tools/list', async () => {
    const usable = await guarded(caller, () => agents.list(access));
    const asks = usable.map((agent) => ({ ...askTool(agent.id).listing, ...describeAskTool(agent) }));
    return { tools: [...asks, ...Object.entries(taskTools).map(([name, { listing }]) => ({ name, ...listing }))] };
  });

  server.setRequestHandler('tools/call', async ({ params: { name, arguments: given = {} } }, context) => {
    const agentId = await guarded(caller, () => findAgentId(caller, name));
    const tool = agentId !== undefined ? askTool(agentId) : Object.hasOwn(taskTools, name) && taskTools[name];
    if (!tool) {
      const message = `There is no tool ${JSON.stringify(name.slice(0, 100))} for these credentials. List the tools again.`;
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, message);
    }
    // A refusal is a result, so that the model reads it and can do better.
    return tool
      .call(caller, given, context)
      .catch((error) => ({ isError: true, content: [{ type: 'text' as const, text: explain(caller, error) }] }));
  });
  return mcp;
}

import { path, type RpcReply } from '../gateway-client.ts';
import { answerOf, type Probe } from './probe.ts';
import { insist, type Step } from './steps.ts';

const revision = '2026-07-28';

function partitionPath({ client: { target } }: Probe): string {
  return path`/${target.endpoint}/${target.part}`;
}

async function callMcp<T>(
  probe: Probe,
  method: string,
  params: { name?: string; arguments?: object } = {},
): Promise<T> {
  const _meta = {
    'io.modelcontextprotocol/protocolVersion': revision,
    'io.modelcontextprotocol/clientCapabilities': {},
  };
  const { result, error } = await probe.client.json<RpcReply<T>>(`${partitionPath(probe)}/mcp`, {
    body: { jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } },
    headers: {
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': revision,
      'mcp-method': method,
      ...(params.name && { 'mcp-name': params.name }),
    },
  });
  insist(result, error?.message ?? `${method} gave no result.`);
  return result;
}

/** A gateway need not serve these: its manifest can turn them off, and the first release has neither. */
export const endpoints: readonly Step[] = [
  {
    name: 'MCP endpoint',
    hint: 'A proxy in front must pass on the headers MCP-Protocol-Version, Mcp-Method and Mcp-Name.',
    async run(probe) {
      await probe.agent();
      const { tools } = await callMcp<{ tools: { name: string }[] }>(probe, 'tools/list');
      const asks = tools.filter(({ name }) => name.startsWith('ask_')).length;
      insist(asks > 0, 'It lists no agent as a tool.');
      const task = await probe.task();
      const call = { name: 'get_task', arguments: { task_id: task.id } };
      const read = await callMcp<{ structuredContent?: { text?: string } }>(probe, 'tools/call', call);
      insist(read.structuredContent?.text === answerOf(task), "get_task does not give the task's answer.");
      return `${asks} of its tools ask an agent, and get_task gives the answer`;
    },
  },
  {
    name: 'OpenAI endpoint',
    hint: 'A proxy in front may be sending /v1 elsewhere.',
    async run(probe) {
      const { id } = await probe.agent();
      const { data = [] } = await probe.client.json<{ data?: { id: string }[] }>(`${partitionPath(probe)}/v1/models`);
      insist(
        data.some((model) => model.id === id),
        `It does not list "${id}" as a model.`,
      );
      return `it lists ${id} as a model`;
    },
  },
];

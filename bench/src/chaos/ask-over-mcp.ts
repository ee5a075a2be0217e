import { Refusal, type Target } from '../client/a2a-client.ts';
import type { Random } from './random.ts';
import { onAnyReplica, type Scene } from './scene.ts';

interface ToolResult {
  content: { text: string }[];
  structuredContent?: { task_id: string };
}

/** The task must be absent for the other tenant, whose token must not open the owner's address. Says if its own found it. */
export async function askOverMcp(
  scene: Scene,
  { id, owner, other, random }: { id: string; owner: string; other: string; random: Random },
): Promise<boolean> {
  const { client, findings } = scene;
  const among = scene.cluster.upgraded;
  const call = (tenant: string, at: string, name: string): Promise<ToolResult | Refusal | undefined> =>
    onAnyReplica(
      scene,
      { tenant, random, among, expected: at === tenant ? [] : [-32000] },
      async ({ url, token }: Target) => {
        const target = { url: new URL(`/a2a/${at}/mcp`, url).href, token };
        const given = name === 'get_task' ? { task_id: id, wait_seconds: 0 } : { task_id: id };
        const result = await client.call<ToolResult>(target, 'tools/call', { name, arguments: given });
        const text = result.content[0]?.text ?? '';
        findings.require(text !== 'Internal server error', 'faultless', `${name} of ${id} over MCP`);
        // An outage is a tool's error too, and is tried again.
        if (!result.structuredContent && !text.endsWith('was not found.')) throw new Error(text);
        return result;
      },
    );
  const reached = (result: ToolResult | Refusal): boolean =>
    !(result instanceof Refusal) && result.structuredContent?.task_id === id;

  const own = await call(owner, owner, 'get_task');
  const foreign = await call(other, random.pick([owner, other]), random.pick(['get_task', 'cancel_task']));
  findings.require(!foreign || !reached(foreign), 'tenants', `${other} reached ${id} over MCP`);
  return !own || reached(own);
}

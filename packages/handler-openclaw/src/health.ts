import { HandlerError } from '@a2a-gateway/handler';
import type { HttpClient } from '@a2a-gateway/handler/http';
import { z } from 'zod';
import { agentIdOf, backendOf, type OpenClawConfig } from './config.ts';
import { agentRequired, endpointDisabled, refusalOf } from './response.ts';

const modelsSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

/** Checks the address, the key and the agent id without starting a run. */
export async function checkAgent(http: HttpClient, config: OpenClawConfig): Promise<void> {
  const response = await http.send(backendOf(config), { path: '/v1/models' });
  if (!response.ok) throw await refusalOf(response);
  const { data: models, error } = modelsSchema.safeParse(await response.json());
  if (!models) throw endpointDisabled(error);
  const agents = models.data.map(({ id }) => id).filter((id) => id !== 'openclaw' && id !== 'openclaw/default');
  const agentId = agentIdOf(config);
  if (!agentId && agents.length > 1) throw agentRequired();
  if (agentId && !agents.includes(`openclaw/${agentId}`)) {
    throw new HandlerError(`OpenClaw has no agent "${agentId}". Check openclaw_agent_id.`);
  }
}

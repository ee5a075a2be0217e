import type { ConfigSpec } from '@a2a-gateway/handler';
import { z } from 'zod';

const schema = z.object({
  langgraph_api_url: z
    .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://' })
    .describe('The address of the LangGraph server, such as http://localhost:2024.'),
  langgraph_api_key: z.string().trim().optional().describe('Sent as X-Api-Key. The dev server needs none.'),
  langgraph_assistant_id: z
    .string()
    .trim()
    .min(1)
    .default('agent')
    .describe("A graph's name in langgraph.json, or an assistant's id."),
  langgraph_answer_nodes: z
    .string()
    .optional()
    .describe('The nodes whose messages form the answer, separated by commas. Empty means all.'),
  langgraph_timeout: z.coerce
    .number()
    .positive()
    .max(86_400)
    .default(300)
    .describe('Seconds that a run may stay silent before it is stopped.'),
});

/** The handler's settings, with defaults applied. */
export type LangGraphConfig = z.output<typeof schema>;

export const config: ConfigSpec<LangGraphConfig> = {
  schema,
  secrets: ['langgraph_api_key'],
  addresses: ['langgraph_api_url'],
  env: Object.fromEntries(Object.keys(schema.shape).map((key) => [key, key.toUpperCase()])),
};

import type { ConfigSpec } from '@a2a-gateway/handler';
import { z } from 'zod';

const oneWeek = 7 * 24 * 60 * 60;
const seconds = z.coerce.number().positive().max(oneWeek);

const schema = z.object({
  hermes_api_url: z
    .url({ protocol: /^https?$/, error: "Give the address of Hermes' API server, such as http://127.0.0.1:8642" })
    .describe("The address of Hermes' API server, such as http://127.0.0.1:8642."),
  hermes_api_key: z.string().trim().optional().describe("Hermes' API_SERVER_KEY."),
  hermes_model: z
    .string()
    .default('')
    .describe("An alias from Hermes' model_routes. Empty selects Hermes' default model."),
  hermes_timeout: seconds
    .default(300)
    .describe('Seconds of silence from Hermes after which a task fails. Waiting for an approval does not count.'),
  hermes_approval_timeout: seconds
    .default(60)
    .describe("Seconds that Hermes waits for an approval. Set it to approvals.timeout in Hermes' config.yaml."),
});

/** The settings of one Hermes agent, with defaults filled in. */
export type HermesConfig = z.output<typeof schema>;

export const configSpec: ConfigSpec<HermesConfig> = {
  schema,
  secrets: ['hermes_api_key'],
  addresses: ['hermes_api_url'],
  env: {
    hermes_api_url: 'HERMES_API_URL',
    hermes_api_key: 'HERMES_API_KEY',
    hermes_model: 'HERMES_MODEL',
    hermes_timeout: 'HERMES_STREAM_TIMEOUT',
    hermes_approval_timeout: 'HERMES_APPROVAL_TIMEOUT',
  },
};

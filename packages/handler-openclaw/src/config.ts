import type { ConfigSpec } from '@a2a-gateway/handler';
import type { Backend } from '@a2a-gateway/handler/http';
import { z } from 'zod';

const schema = z.object({
  openclaw_api_url: z
    .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://' })
    .default('http://127.0.0.1:18789')
    .describe("The address of OpenClaw's gateway, without /v1."),
  openclaw_api_key: z
    .string()
    .trim()
    .optional()
    .describe("OpenClaw's gateway token or password. It grants full operator access."),
  openclaw_agent_id: z
    .string()
    .trim()
    // The id becomes part of the session key, whose fields a colon separates.
    .regex(/^([a-zA-Z0-9][\w-]{0,63})?$/, 'must be an agent id of up to 64 letters, digits, _ and -, such as main')
    .optional()
    .describe('The OpenClaw agent that answers. It may be empty if OpenClaw has only one.'),
  openclaw_agent_selector: z
    .enum(['model', 'header'])
    .default('model')
    .describe('How the agent id is sent: as the model "openclaw/<id>", or in the x-openclaw-agent-id header.'),
  openclaw_timeout: z.coerce
    .number()
    .positive()
    .max(86_400)
    .default(300)
    .describe('Seconds that OpenClaw may stay silent before the task fails. Waiting for an approval does not count.'),
  openclaw_approvals: z
    .enum(['auto', 'required', 'off'])
    .default('auto')
    .describe(
      'Whether requests to run a shell command pause the task. If OpenClaw refuses the operator connection that ' +
        'carries them, "auto" runs the task without it and "required" fails the task. "off" never connects.',
    ),
});

/** The handler's settings, with defaults applied. */
export type OpenClawConfig = z.output<typeof schema>;

export const configSpec: ConfigSpec<OpenClawConfig> = {
  schema,
  secrets: ['openclaw_api_key'],
  addresses: ['openclaw_api_url'],
  env: {
    openclaw_api_url: 'OPENCLAW_API_URL',
    openclaw_api_key: 'OPENCLAW_API_KEY',
    openclaw_agent_id: 'OPENCLAW_AGENT_ID',
    openclaw_agent_selector: 'OPENCLAW_AGENT_SELECTOR',
    openclaw_timeout: ['OPENCLAW_STREAM_TIMEOUT', 'OPENCLAW_TIMEOUT'],
    openclaw_approvals: 'OPENCLAW_APPROVALS',
  },
};

/** The agent as OpenClaw spells it, or nothing for its only agent, which it also calls `default`. */
export function agentIdOf(config: OpenClawConfig): string | undefined {
  const id = config.openclaw_agent_id?.toLowerCase();
  return id && id !== 'default' ? id : undefined;
}

export function backendOf(config: OpenClawConfig): Backend {
  return {
    name: 'OpenClaw',
    url: config.openclaw_api_url,
    urlSetting: 'openclaw_api_url',
    key: config.openclaw_api_key || undefined,
    keySetting: 'openclaw_api_key',
  };
}

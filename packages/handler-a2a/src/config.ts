import type { ConfigSpec } from '@a2a-gateway/handler';
import { z } from 'zod';

const address = z
  .url({ protocol: /^https?$/, error: 'must be an address that starts with http:// or https://' })
  .refine((url) => !URL.parse(url)?.password && !URL.parse(url)?.username, 'must not hold a user name or password');

const schema = z.object({
  a2a_remote_url: address.describe("The remote agent's address, or its card's if that ends in .json."),
  a2a_remote_token: z
    .string()
    .trim()
    .regex(/^[ -~]*$/, 'must be plain ASCII on one line')
    .optional()
    .describe('Sent as a bearer token.'),
  a2a_remote_token_header: z
    .string()
    .regex(/^[\w-]+$/, 'must be a header name, such as X-API-Key')
    .optional()
    .describe('A header, such as X-API-Key, that carries the token in place of Authorization.'),
  a2a_remote_origin: address
    .optional()
    .describe("The origin to call in place of the one in the card. Needed when that differs from the card's own."),
  a2a_remote_hide_caller: z
    .union([z.boolean(), z.stringbool()], 'expected true or false')
    .optional()
    .describe('Do not tell the remote agent who sent the first task.'),
  a2a_remote_timeout: z.coerce
    .number()
    .positive()
    .max(86_400)
    .default(600)
    .describe('Seconds that the remote task may go without a change before it is canceled.'),
});

/** The handler's settings, with defaults applied. */
export type A2AConfig = z.output<typeof schema>;

export const config: ConfigSpec<A2AConfig> = {
  schema,
  secrets: ['a2a_remote_token'],
  addresses: ['a2a_remote_url', 'a2a_remote_origin'],
  env: Object.fromEntries(Object.keys(schema.shape).map((key) => [key, key.toUpperCase()])),
};

/** Makes the remote agent's words fit for an error: short, and without the token. */
export function quote({ a2a_remote_token: token }: A2AConfig, text: string): string {
  return (token ? text.replaceAll(token, '[token]') : text).slice(0, 500);
}

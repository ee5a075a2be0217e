import { type AgentCard, SecurityScheme } from '@a2a-js/sdk';
import { z } from 'zod';
import type * as legacy from '../wire/v03-types.ts';

/** One way to sign in, written as in OpenAPI. An `oauth2` scheme has one flow, since A2A 1.0 has room for no more. */
export type CardSecurityScheme = { description?: string } & (
  | { type: 'http'; scheme: string; bearerFormat?: string }
  | { type: 'apiKey'; in: 'header' | 'cookie' | 'query'; name: string }
  | { type: 'openIdConnect'; openIdConnectUrl: string }
  | {
      type: 'oauth2';
      flows:
        | { clientCredentials: { tokenUrl: string; scopes: Record<string, string> } }
        | { authorizationCode: { authorizationUrl: string; tokenUrl: string; scopes: Record<string, string> } };
    }
  | { type: 'mutualTLS' }
);

/** A card's security fields in each version. Any one of the schemes is enough. */
export interface CardSecurity {
  current: Pick<AgentCard, 'securitySchemes' | 'securityRequirements'>;
  legacy: Required<Pick<legacy.Card, 'securitySchemes' | 'security'>>;
}

const bearer: CardSecurityScheme = {
  type: 'http',
  scheme: 'Bearer',
  description: 'A token or an API key for this partition.',
};

const text = z.string().min(1);
const description = text.optional();
const flow = { tokenUrl: z.url(), scopes: z.record(text, z.string()) };
const flows = z.union(
  [
    z.strictObject({ clientCredentials: z.strictObject(flow) }),
    z.strictObject({ authorizationCode: z.strictObject({ ...flow, authorizationUrl: z.url() }) }),
  ],
  'Give one flow: clientCredentials with tokenUrl and scopes, or authorizationCode with authorizationUrl too',
);

/** Strict, because a card is public: a secret put here by mistake must not be shown. */
const schemes: z.ZodType<Record<string, CardSecurityScheme>> = z.record(
  text,
  z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('http'), scheme: text, bearerFormat: text.optional(), description }),
    z.strictObject({ type: z.literal('apiKey'), in: z.enum(['header', 'cookie', 'query']), name: text, description }),
    z.strictObject({ type: z.literal('openIdConnect'), openIdConnectUrl: z.url(), description }),
    z.strictObject({ type: z.literal('oauth2'), flows, description }),
    z.strictObject({ type: z.literal('mutualTLS'), description }),
  ]),
);

const cases = {
  http: 'httpAuthSecurityScheme',
  apiKey: 'apiKeySecurityScheme',
  openIdConnect: 'openIdConnectSecurityScheme',
  oauth2: 'oauth2SecurityScheme',
  mutualTLS: 'mtlsSecurityScheme',
} satisfies Record<CardSecurityScheme['type'], NonNullable<SecurityScheme['scheme']>['$case']>;

function toCurrent(scheme: CardSecurityScheme): SecurityScheme {
  return SecurityScheme.fromJSON({
    [cases[scheme.type]]: 'in' in scheme ? { ...scheme, location: scheme.in } : scheme,
  });
}

export function readCardSecurity(given: Readonly<Record<string, CardSecurityScheme>> = { bearer }): CardSecurity {
  const { data, error } = schemes.safeParse(given);
  if (error) throw new TypeError(`cardSecuritySchemes is not valid.\n${z.prettifyError(error)}`);
  const entries = Object.entries(data);
  return {
    current: {
      securitySchemes: Object.fromEntries(entries.map(([name, scheme]) => [name, toCurrent(scheme)])),
      securityRequirements: entries.map(([name]) => ({ schemes: { [name]: { list: [] } } })),
    },
    legacy: { securitySchemes: data, security: entries.map(([name]) => ({ [name]: [] })) },
  };
}

import { policySchema, policySecrets, tenantSpecSchema } from '@a2a-gateway/engine';
import type { AgentHandler } from '@a2a-gateway/handler';
import { z } from 'zod';

type Schema = z.core.JSONSchema.JSONSchema;

/** The draft that editors know best. */
const target = 'draft-07';
const variable = { $ref: '#/definitions/variable' };

function settingsSchema(handlers: readonly AgentHandler[]): Schema {
  const secrets = [...policySecrets, ...handlers.flatMap(({ config }) => config.secrets ?? [])];
  const schemas: Schema[] = [
    z.toJSONSchema(policySchema, { io: 'input', target }),
    ...handlers.map(({ config }) => config.schema['~standard'].jsonSchema.input({ target })),
  ];
  const settings = schemas.flatMap(({ properties = {} }) => Object.entries(properties as Record<string, Schema>));
  const properties = settings.map(([key, { description, ...schema }]) => [
    key,
    { description, anyOf: secrets.includes(key) ? [variable] : [schema, variable] },
  ]);
  return {
    type: 'object',
    properties: {
      agent_type: { description: "The agent's handler.", type: 'string', examples: handlers.map(({ name }) => name) },
      description: { description: "Shown on the agent's card.", type: 'string' },
      ...Object.fromEntries(properties),
    },
  };
}

/** The JSON Schema of the file that `apply` reads, with the settings of these handlers. @internal */
export function tenantFileSchema(handlers: readonly AgentHandler[]): Record<string, unknown> {
  const { $schema, ...tenant } = z.toJSONSchema(tenantSpecSchema, {
    target,
    unrepresentable: 'any',
    override({ jsonSchema }) {
      const isSettings = jsonSchema.additionalProperties === true;
      if (isSettings) jsonSchema.allOf = [{ $ref: '#/definitions/settings' }];
    },
  });
  return {
    $schema,
    title: 'Tenants of an a2a-gateway',
    type: 'object',
    required: ['tenants'],
    properties: {
      $schema: { type: 'string' },
      tenants: { type: 'object', propertyNames: { pattern: '^[^#]+#.+$' }, additionalProperties: tenant },
    },
    patternProperties: { '^x-': { description: 'Ignored, so that it can hold anchors.' } },
    additionalProperties: false,
    definitions: {
      settings: settingsSchema(handlers),
      variable: {
        description: 'The value of an environment variable.',
        type: 'object',
        required: ['env'],
        properties: { env: { type: 'string' }, json: { description: 'The variable holds JSON.', type: 'boolean' } },
        additionalProperties: false,
      },
    },
  };
}

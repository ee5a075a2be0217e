import type { AgentHandler } from '../agent-handler.ts';
import { ContractError } from './contract-error.ts';

/** Parses settings with the handler's schema. */
export async function parseConfig(handler: AgentHandler, settings: Record<string, unknown>): Promise<unknown> {
  const result = await handler.config.schema['~standard'].validate(settings);
  if (!result.issues) return result.value;
  const problems = result.issues.map(({ path = [], message }) => {
    return `${path.map((step) => String(typeof step === 'object' ? step.key : step)).join('.')}: ${message}`;
  });
  throw new ContractError(`The handler's schema refuses these settings. ${problems.join('; ')}`);
}

/** Checks what the gateway reads before any run: the name, the media types and the config spec. */
export async function checkDeclaration(handler: AgentHandler, settings: Record<string, unknown>): Promise<void> {
  if (!handler.name) throw new ContractError('The handler needs a name, which agents give as agent_type.');
  if (!handler.accepts?.length || !handler.accepts.every((type) => /^[\w*.+-]+\/[\w*.+-]+$/.test(type))) {
    throw new ContractError('accepts must list at least one media type, and only media types, such as text/plain.');
  }

  const { secrets = [], addresses = [], env = {} } = handler.config;
  const properties = propertiesOf(handler);
  for (const [list, keys] of Object.entries({ secrets, addresses, env: Object.keys(env) })) {
    const unknown = keys.find((key) => !Object.hasOwn(properties, key));
    if (unknown) throw new ContractError(`config.${list} names "${unknown}", which is not in the schema.`);
  }
  for (const [key, property] of Object.entries(properties)) {
    if (property.format === 'uri' && !addresses.includes(key)) {
      throw new ContractError(`"${key}" is a URL. List it in config.addresses, so that only an admin can set it.`);
    }
    if (/(api_?key|token|secret|password)$/i.test(key) && !secrets.includes(key)) {
      throw new ContractError(`"${key}" is named like a secret. List it in config.secrets, or anyone may read it.`);
    }
  }

  const parsed = (await parseConfig(handler, settings)) as Record<string, unknown>;
  for (const key of Object.keys(env)) {
    const value = parsed[key];
    if (typeof value !== 'number' && typeof value !== 'boolean') continue;
    await parseConfig(handler, { ...settings, [key]: String(value) }).catch((cause) => {
      throw new ContractError(`"${key}" has an environment variable, so its schema must accept a string.`, { cause });
    });
  }
}

function propertiesOf(handler: AgentHandler): Record<string, { format?: string }> {
  let schema: Record<string, unknown>;
  try {
    schema = handler.config.schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' });
  } catch (cause) {
    throw new ContractError('config.schema must convert to JSON Schema, from which forms are built.', { cause });
  }
  if (schema.type !== 'object') throw new ContractError('config.schema must describe an object.');
  return (schema.properties ?? {}) as Record<string, { format?: string }>;
}

/** Throws if the value of a secret setting is in `output`, which the gateway stores or shows. */
export function checkNoSecret(handler: AgentHandler, config: unknown, where: string, output: unknown): void {
  const shown = JSON.stringify(output) ?? '';
  for (const key of handler.config.secrets ?? []) {
    const secret = (config as Record<string, unknown>)[key];
    // A very short value would match by chance.
    if (typeof secret === 'string' && secret.length >= 6 && shown.includes(JSON.stringify(secret).slice(1, -1))) {
      throw new ContractError(`The secret "${key}" is in ${where}. Leave it out, also when the backend echoes it.`);
    }
  }
}

/** The messages of an error and of its causes, all of which may reach a log. */
export function messagesOf(error: unknown): string[] {
  if (error instanceof Error) return [error.message, ...messagesOf(error.cause)];
  return error === undefined ? [] : [String(error)];
}

import type { StandardJSONSchemaV1, StandardSchemaV1 } from '@standard-schema/spec';

/** A handler's settings. Each comes from the agent's metadata, else the partition's defaults, else the environment. */
export interface ConfigSpec<Config> {
  /** An object schema, such as Zod's. Values from the environment are strings, so coerce numbers. */
  schema: StandardSchemaV1<unknown, Config> & StandardJSONSchemaV1<unknown, Config>;
  /** Keys that are write-only, and are never inherited by an agent that has its own address. */
  secrets?: readonly string[];
  /** Keys that say where the backend is. Only an admin may set them. */
  addresses?: readonly string[];
  /** The environment variables for each key; the first one that is set wins. */
  env?: Readonly<Record<string, string | readonly string[]>>;
}

/** Written out, because this package depends on no schema library. */
export function noSettings(): ConfigSpec<unknown> {
  const describe = (): Record<string, unknown> => ({ type: 'object', properties: {} });
  const jsonSchema = { input: describe, output: describe };
  return {
    schema: { '~standard': { version: 1, vendor: 'a2a-gateway', validate: () => ({ value: {} }), jsonSchema } },
  };
}

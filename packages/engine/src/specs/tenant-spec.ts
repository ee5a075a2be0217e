import type { Json } from '@a2a-gateway/handler';
import { z } from 'zod';
import { isJsonObject } from '../storable.ts';

const settings = z
  .custom<Record<string, Json>>((value) => isJsonObject(value as Json), 'expected a map of settings, or {}')
  .meta({ type: 'object', additionalProperties: true });
const count = z.number().int().nonnegative().optional();

function strict<Shape extends z.ZodRawShape>(shape: Shape, hint = ''): z.ZodObject<Shape, z.core.$strict> {
  const errors: Record<string, string> = {
    unrecognized_keys: `is not one of ${Object.keys(shape).join(', ')}${hint}`,
    invalid_type: 'expected a map, or {}',
  };
  return z.strictObject(shape, { error: ({ code }) => errors[code] });
}

/** @internal */
export const agentSpecSchema = strict(
  {
    name: z.string().max(256).optional().describe('Shown on its card.'),
    status: z.enum(['active', 'inactive']).optional(),
    capabilities: z.array(z.string()).optional(),
    endpointUrl: z.string().max(2048).optional(),
    settings: settings.optional().describe("Its metadata: agent_type, its handler's settings, and its policy."),
  },
  '. If it is a setting, put it under settings',
);

export const tenantSpecSchema = strict({
  defaults: settings.optional().describe('Settings that every agent of the tenant inherits.'),
  agents: z.record(z.string(), agentSpecSchema, 'expected a map from ids to agents, or {}').optional(),
  budget: strict({ tasks: count, tokens: count, cost: z.number().nonnegative().optional() })
    .optional()
    .describe('The most that the tenant may use in a calendar month.'),
});

/** What a tenant should have. */
export type TenantSpec = z.infer<typeof tenantSpecSchema>;
/** @internal */
export type AgentSpec = z.infer<typeof agentSpecSchema>;

/** A place in a spec, such as `['agents', 'buyer', 'settings', 'approval_rules', 0]`. */
export type SpecPath = (string | number)[];

export interface SpecProblem {
  path: SpecPath;
  message: string;
}

export interface SpecSecret {
  path: SpecPath;
  /** It is not text. */
  isJson: boolean;
}

export interface SpecChange {
  kind: 'tenant' | 'defaults' | 'agent' | 'budget';
  /** Of an agent. */
  id?: string;
  action: 'create' | 'update' | 'delete';
  /** Secrets are masked, and a side without a value is left out. */
  fields: { field: string; before?: Json; after?: Json }[];
  note?: string;
}

export interface TenantPlan {
  partition: string;
  /** In the order in which they are made. */
  changes: SpecChange[];
  /** While there are any, nothing can be applied. */
  problems: SpecProblem[];
  warnings: string[];
  /** What the tenant has and the spec lacks, which pruning would remove. */
  unlisted: string[];
  /** Where the spec holds secrets. */
  secrets: SpecSecret[];
}

/** @internal */
export function problemsOf(error: z.ZodError | undefined, at: SpecPath = []): SpecProblem[] {
  return (error?.issues ?? []).flatMap((issue) => {
    const path = [...at, ...(issue.path as SpecPath)];
    const paths = issue.code === 'unrecognized_keys' ? issue.keys.map((key) => [...path, key]) : [path];
    return paths.map((path) => ({ path, message: issue.message }));
  });
}

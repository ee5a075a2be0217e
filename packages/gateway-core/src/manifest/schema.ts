import { z } from 'zod';

/** Keys that set up Python code in SilvaEngine's gateway. They are accepted and do nothing. */
const ignored = z.unknown().optional();

// SilvaEngine reads YAML 1.1, in which yes, no, on and off are booleans.
const flag = z.union([z.boolean(), z.stringbool()], 'Use true or false.');

const method = z
  .string()
  .toUpperCase()
  .pipe(z.enum(['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS']));

export const rootSchema = z.strictObject(
  { modules: z.unknown().refine((value) => value !== undefined, 'The manifest needs a "modules" list.') },
  'The manifest needs a "modules" list.',
);

export const moduleSchema = z.strictObject({
  name: z.string('Every module needs a name.').min(1),
  package: z.string().min(1).optional(),
  config: z.unknown().optional(),
  routes: z.unknown().optional(),
  core_routes: flag.default(true),
  transport: ignored,
  config_class: ignored,
  config_init_style: ignored,
  config_exclude_keys: ignored,
  config_overrides: ignored,
  invoker_class_name: ignored,
  on_startup: ignored,
  on_shutdown: ignored,
  exception_handlers: ignored,
  sse_manager: ignored,
});

export const routeSchema = z.strictObject({
  path: z.string('Every route needs a path, in quotes, such as "/{endpoint_id}/a2a".'),
  handler_type: z.enum(['graphql', 'rest', 'sse'], 'This gateway serves graphql, rest and sse routes.').optional(),
  dispatch: z.string().min(1).nullish(),
  methods: z.array(method, 'Use a list, such as ["GET", "POST"].').min(1).optional(),
  auth: flag.default(true),
  name: ignored,
  ping_dispatch: ignored,
});

export type ModuleEntry = z.infer<typeof moduleSchema>;
export type RouteEntry = z.infer<typeof routeSchema>;

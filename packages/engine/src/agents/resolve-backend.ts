import type { AgentHandler } from '@a2a-gateway/handler';
import { digest } from '../log/ids.ts';
import type { Backend, LooseSecret } from './agent.ts';
import { type Levels, levelOf, settingAt, settingName } from './levels.ts';
import type { Member } from './pool.ts';

export function settingKeys({ config }: AgentHandler): string[] {
  return Object.keys(config.schema['~standard'].jsonSchema.input({ target: 'draft-2020-12' }).properties ?? {});
}

function nameSetting({ config }: AgentHandler, key: string): string {
  const [variable] = [config.env?.[key] ?? []].flat();
  return variable ? `${key} (or ${variable})` : key;
}

interface Options {
  keys: readonly string[];
  mayUseEnvironment: boolean;
}

/**
 * Resolves a handler's settings. A secret is never inherited from beyond the level that gave an address:
 * whoever sets an agent's own URL must not be sent the environment's key.
 */
export async function resolveBackend(handler: AgentHandler, levels: Levels, options: Options): Promise<Backend> {
  const { schema, secrets = [], addresses = [] } = handler.config;
  const environment = levels.length - 1;
  const addressLevel = Math.min(environment, ...addresses.map((key) => levelOf(levels, key)));
  const key = JSON.stringify([handler.name, ...addresses.map((address) => settingAt(levels, address))]);
  const names = { key, digest: digest([key]).slice(0, 24) };
  if (addresses.length > 0 && addressLevel === environment && !options.mayUseEnvironment) {
    return {
      ...names,
      problem: `This partition may not use the shared backend. An admin can set ${addresses[0]} for it.`,
    };
  }

  // Another address from further out would get this level's secret, so it is left out as well.
  const isBound = (name: string): boolean => secrets.includes(name) || addresses.includes(name);
  const entries = options.keys.map((name) => [
    name,
    settingAt(isBound(name) ? levels.slice(0, addressLevel + 1) : levels, name),
  ]);
  const result = await schema['~standard'].validate(
    Object.fromEntries(entries.filter(([, value]) => value !== undefined)),
  );
  if (!result.issues) {
    const looseSecrets = (addresses.length > 0 ? secrets : []).flatMap((name): LooseSecret[] => {
      const level = levelOf(levels, name);
      return level < addressLevel
        ? [{ owner: level === 0 ? 'agent' : 'defaults', name, value: settingAt(levels, name) ?? null }]
        : [];
    });
    return { ...names, looseSecrets, config: result.value };
  }

  const given = new Map(entries as [string, unknown][]);
  const problems = result.issues.map(({ path: [step] = [], message }) => {
    if (step === undefined) return message;
    const name = String(typeof step === 'object' ? step.key : step);
    const setting = addressLevel < environment && isBound(name) ? name : nameSetting(handler, name);
    if (given.get(name) === undefined) return `${setting} is not set`;
    // Some schema libraries quote the value.
    return secrets.includes(name) ? `${setting} is not valid` : `${setting}: ${message}`;
  });
  return { ...names, problem: `The agent's settings need fixing: ${problems.join('; ')}.` };
}

/** A member has the agent's other settings, and no address or secret but its own. */
export async function resolveMember(
  handler: AgentHandler,
  levels: Levels,
  member: Member,
  options: Options,
): Promise<Backend> {
  const { secrets = [], addresses = [] } = handler.config;
  const bound = [...secrets, ...addresses].map(settingName);
  const inherited = Object.entries(Object.assign({}, ...levels.toReversed())).filter(([key]) => !bound.includes(key));
  const own = Object.assign(Object.create(null), Object.fromEntries(inherited), member.settings);
  const none = Object.create(null);
  const backend = await resolveBackend(handler, [own, none, none], { ...options, mayUseEnvironment: true });
  const hasAddress = addresses.some((key) => settingName(key) in member.settings);
  const problem = hasAddress
    ? backend.problem
    : `It needs its own ${addresses[0] ?? 'address, which this agent type does not have'}.`;
  const resolved = { ...backend, member: member.id, draining: member.draining };
  return problem === undefined ? resolved : { ...resolved, problem: `Pool member ${member.id}: ${problem}` };
}

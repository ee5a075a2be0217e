import type { AgentHandler, Json } from '@a2a-gateway/handler';
import type { z } from 'zod';
import type { AgentRegistry } from '../agents/agent-registry.ts';
import { settingName } from '../agents/levels.ts';
import { policyKeyNear } from '../agents/near-misses.ts';
import { settingKeys } from '../agents/resolve-backend.ts';
import { policySchema } from '../agents/resolve-policy.ts';
import { isMasked } from '../agents/secret-mask.ts';
import type { Rule, RuleKind } from '../rules/rule.ts';
import { problemsOf, type SpecProblem } from './tenant-spec.ts';

const policyKeys = new Map<string, z.ZodType>(Object.entries(policySchema.shape));
const ruleKinds = new Map<string, RuleKind>([
  ['approval_rules', 'request'],
  ['tool_approval_rules', 'tool'],
]);

async function checkPolicy({ rulebook }: AgentRegistry, name: string, value: Json): Promise<SpecProblem[]> {
  const { data, error } = policyKeys.get(name)?.safeParse(value) ?? {};
  const kind = ruleKinds.get(name);
  if (error || !kind) return problemsOf(error);
  await rulebook.load();
  return (data as Rule[]).flatMap((rule, index) =>
    rulebook
      .problems(kind, [rule])
      .map((problem) => ({ path: [index, 'when'], message: problem.replace('0.when: ', '') })),
  );
}

async function checkForHandler({ config }: AgentHandler, key: string, value: Json): Promise<SpecProblem[]> {
  const { issues = [] } = await config.schema['~standard'].validate({ [key]: value });
  return issues
    .filter(({ path: [step] = [] }) => (typeof step === 'object' ? step.key : step) === key)
    .map(({ message }) => ({ path: [], message: config.secrets?.includes(key) ? 'is not valid' : message }));
}

/**
 * What is wrong with one setting by itself, where a save would stop at the first mistake of all. It is stricter than a
 * save about what a save would ignore. `handlers` are those that may read it.
 */
export async function checkSetting(
  registry: AgentRegistry,
  handlers: readonly AgentHandler[],
  [key, value]: [string, Json],
): Promise<SpecProblem[]> {
  const name = settingName(key);
  const refuse = (message: string): SpecProblem[] => [{ path: [], message }];
  if (value === null || value === '') return refuse('has no value. Give it one, or remove it');
  if (isMasked(value)) return [];
  if (policyKeys.has(name)) return checkPolicy(registry, name, value);

  const ownKey = (handler: AgentHandler): string | undefined =>
    settingKeys(handler).find((own) => settingName(own) === name);
  if (registry.handlers.some(ownKey)) {
    const found = handlers.flatMap((handler) => {
      const own = ownKey(handler);
      return own ? checkForHandler(handler, own, value) : [];
    });
    return (await Promise.all(found)).flat();
  }
  const meant = policyKeyNear(key);
  if (meant) return refuse(`has no effect. Write ${meant}, or choose a name that is less like it`);
  // A misspelt address would leave the agent on the backend that it inherits.
  const owner = registry.handlers.find((handler) => name.startsWith(`${handler.name}_`));
  const known = owner ? settingKeys(owner) : [];
  return known.length > 0 ? refuse(`is not a setting of ${owner?.name}, which has ${known.join(', ')}`) : [];
}

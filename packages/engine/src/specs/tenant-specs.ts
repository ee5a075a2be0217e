import type { Json } from '@a2a-gateway/handler';
import { type Access, checkAccess } from '../access.ts';
import { defaultsId, isStored } from '../agents/agent-registry.ts';
import { DaemonError } from '../daemon-error.ts';
import { requireAdmin, type Tenants } from '../lifecycle/tenants.ts';
import { isJsonObject } from '../storable.ts';
import type { BudgetLimits } from '../store/usage.ts';
import { conflict, describeStatus } from '../tenants/tenant.ts';
import type { TenantRegister } from '../tenants/tenant-register.ts';
import { measures, partitionBudget } from '../usage/budget.ts';
import { fieldsOf, settingsIn } from './merge-settings.ts';
import { planAgent, planOtherAgents } from './plan-agents.ts';
import { planDefaults } from './plan-defaults.ts';
import { Planner, type SpecParts, type Step } from './planner.ts';
import {
  agentSpecSchema,
  problemsOf,
  type SpecPath,
  type SpecSecret,
  type TenantPlan,
  type TenantSpec,
  tenantSpecSchema,
} from './tenant-spec.ts';

export interface SpecOptions {
  /** Removes the agents, settings and budget that the spec lacks. */
  prune?: boolean;
}

function maskedIn(value: Json, hidden: Json | undefined, path: SpecPath): SpecSecret[] {
  if (typeof hidden === 'string') return hidden === value ? [] : [{ path, isJson: typeof value !== 'string' }];
  if (typeof value !== 'object' || value === null) return [];
  const items: [string | number, Json][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value);
  return items.flatMap(([key, item]) => maskedIn(item, Reflect.get(Object(hidden), key), [...path, key]));
}

function objectAt(value: Json | undefined, key: string): Record<string, Json> {
  const found = isJsonObject(value) ? value[key] : undefined;
  return isJsonObject(found) ? found : {};
}

/** Tenants as code, for admins: a tenant's defaults, agents and budget, as one value that can be compared and applied. */
export class TenantSpecs {
  readonly #parts: SpecParts;
  readonly #tenants: Tenants;
  readonly #register: TenantRegister;

  /** @internal */
  constructor(parts: SpecParts, tenants: Tenants, register: TenantRegister) {
    this.#parts = parts;
    this.#tenants = tenants;
    this.#register = register;
  }

  /** The spec that the tenant matches, with its secrets masked. */
  async show(access: Access): Promise<{ spec: TenantSpec; secrets: SpecSecret[] }> {
    const { partition, principal } = checkAccess(access);
    requireAdmin(principal);
    const { store, registry, guard } = this.#parts;
    const closed = await this.#whyClosed(partition);
    if (closed) throw conflict(closed);
    const defaults = settingsIn((await store.settings.get(partition, defaultsId))?.setting);
    const budget = await this.#budget(partition);
    const agents: [string, Json][] = [];
    for await (const source of registry.sources(partition))
      if (isStored(source)) agents.push([source.id, { ...fieldsOf(source), settings: settingsIn(source.metadata) }]);
    agents.sort(([a], [b]) => (a < b ? -1 : 1));

    const specOf = (show: (value: Json) => Json): Record<string, Json> => ({
      ...(Object.keys(defaults).length > 0 && { defaults: show(defaults) }),
      ...(agents.length > 0 && { agents: Object.fromEntries(agents.map(([id, agent]) => [id, show(agent)])) }),
      ...(budget && { budget: { ...budget } }),
    });
    const spec = specOf((value) => guard.hide(value));
    if (Object.keys(spec).length === 0 && !(await this.#register.has(partition)))
      throw new DaemonError('tenant-not-found', `There is no tenant ${partition}. Check the name.`);
    return { spec, secrets: this.#secretsIn(specOf((value) => value)) };
  }

  /** What `apply` would change, or every mistake that it finds in the spec. Nothing is stored. */
  async plan(access: Access, spec: Json, options?: SpecOptions): Promise<TenantPlan> {
    return (await this.#plan(access, spec, options)).plan;
  }

  /** Declares the tenant and makes it match. It is a series of saves, and one that was cut short can be run again. */
  async apply(access: Access, spec: Json, options?: SpecOptions): Promise<TenantPlan> {
    const { plan, writes } = await this.#plan(access, spec, options);
    const problems = plan.problems.slice(0, 5).map(({ path, message }) => `${path.join('.') || 'spec'}: ${message}`);
    if (problems.length > 0) throw new DaemonError('invalid-request', `Nothing was changed. ${problems.join('; ')}`);
    for (const write of writes) await write();
    return plan;
  }

  async #plan(
    access: Access,
    spec: Json,
    { prune = false }: SpecOptions = {},
  ): Promise<{ plan: TenantPlan; writes: (() => Promise<unknown>)[] }> {
    const { partition, principal } = checkAccess(access);
    requireAdmin(principal);
    const planner = new Planner(this.#parts, access, prune);
    const { problems, warnings, unlisted } = planner;
    const { data, error } = tenantSpecSchema.safeParse(spec);
    problems.push(...problemsOf(error));
    const tenant = await this.#planTenant(planner);

    // The parts that have the right shape are still checked, so that all mistakes are reported together.
    const defaults = await planDefaults(planner, objectAt(spec, 'defaults'));
    const given = objectAt(spec, 'agents');
    const agents: (Step | undefined)[] = [];
    for (const [id, agent] of Object.entries(given)) {
      const { data: sound } = agentSpecSchema.safeParse(agent);
      const checked = { ...defaults, isSound: defaults.isSound && sound !== undefined };
      agents.push(await planAgent(planner, [id, sound ?? { settings: objectAt(agent, 'settings') }], checked));
    }
    const deletions = await planOtherAgents(planner, new Set(Object.keys(given)), defaults);
    const budget = await this.#planBudget(planner, data?.budget);

    // An agent that is to go must not live to inherit the new defaults.
    const [first, then] = [
      [tenant, ...deletions],
      [defaults.step, ...agents, budget],
    ].map((steps) => steps.filter((step) => step !== undefined)) as [Step[], Step[]];
    const changes = problems.length > 0 ? [] : [...first, ...then].map(({ change }) => change);
    return {
      plan: { partition, changes, problems, warnings, unlisted: unlisted.sort(), secrets: this.#secretsIn(spec) },
      writes: [
        ...first.map(({ write }) => write),
        ...then.flatMap(({ prepare }) => prepare ?? []),
        ...then.map(({ write }) => write),
      ],
    };
  }

  async #planTenant({ access, problems, warnings }: Planner): Promise<Step | undefined> {
    const { partition } = access;
    const closed = await this.#whyClosed(partition);
    if (closed) problems.push({ path: [], message: closed });
    const { status, declared } = await this.#register.standing(partition);
    if (status === 'suspended') warnings.push(describeStatus(partition, status));
    if (declared) return undefined;
    const action = (await this.#register.has(partition)) ? 'update' : 'create';
    return {
      change: { kind: 'tenant', action, fields: [{ field: 'declared', after: true }] },
      write: () => this.#tenants.declare(access),
    };
  }

  async #planBudget(planner: Planner, given: BudgetLimits = {}): Promise<Step | undefined> {
    const { access } = planner;
    const { store, budgets } = this.#parts;
    const before = await this.#budget(access.partition);
    const after = { ...before, ...given };
    const lacking = measures.filter((measure) => measure in after && !(measure in given));
    for (const measure of planner.drop(['budget'], lacking)) delete after[measure];
    const fields = planner.differences(before, after);
    if (fields.length === 0) return undefined;
    if (!store.usage) planner.problems.push({ path: ['budget'], message: "This gateway's store keeps no budgets." });
    if (Object.keys(after).length === 0)
      return { change: { kind: 'budget', action: 'delete', fields }, write: () => budgets.remove(access) };
    const action = before ? 'update' : 'create';
    return { change: { kind: 'budget', action, fields }, write: () => budgets.set(access, after) };
  }

  async #budget(partition: string): Promise<BudgetLimits | undefined> {
    return (await this.#parts.store.usage?.budgets.get(partition, partitionBudget))?.limits;
  }

  /** A file that still names a deleted tenant must not bring it back. */
  async #whyClosed(partition: string): Promise<string | undefined> {
    const { status } = await this.#register.standing(partition);
    return status === 'active' || status === 'suspended' ? undefined : describeStatus(partition, status);
  }

  /** Each agent is masked by itself, since an id such as `api-key` looks like a secret's name. */
  #secretsIn(spec: Json): SpecSecret[] {
    const places: [SpecPath, Json][] = [
      [['defaults'], objectAt(spec, 'defaults')],
      ...Object.entries(objectAt(spec, 'agents')).map(([id, agent]): [SpecPath, Json] => [['agents', id], agent]),
    ];
    return places.flatMap(([path, value]) => maskedIn(value, this.#parts.guard.hide(value), path));
  }
}

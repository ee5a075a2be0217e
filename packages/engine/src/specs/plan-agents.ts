import { isDeepStrictEqual } from 'node:util';
import type { Agent } from '../agents/agent.ts';
import { type AgentSource, isStored } from '../agents/agent-registry.ts';
import { wasEntered } from '../agents/backend-moves.ts';
import type { AgentChange } from '../agents/catalog.ts';
import { settingName, toLevel } from '../agents/levels.ts';
import { policySchema } from '../agents/resolve-policy.ts';
import { isStorableName } from '../storable.ts';
import { fieldsOf, mergeSettings, type Settings, settingsIn, unlistedKeys } from './merge-settings.ts';
import { type DefaultsPlan, enteredAgain } from './plan-defaults.ts';
import { isStill, type Planner, type Step } from './planner.ts';
import type { AgentSpec } from './tenant-spec.ts';

type Fields = ReturnType<typeof fieldsOf>;

function builtInAgent({ parts }: Planner, id: string): AgentSource | undefined {
  return parts.registry.builtIn().find((source) => source.id === id);
}

function comparable(source: Partial<AgentSource> | undefined): object | undefined {
  return source && { status: 'active', ...fieldsOf(source), settings: toLevel(source.metadata) };
}

/** Pruning takes a field back to its default, or to the built-in agent's. */
function mergeFields(planner: Planner, id: string, stored: Fields, given: Fields): AgentChange {
  const original = fieldsOf(builtInAgent(planner, id));
  const lacking = (Object.keys(stored) as (keyof Fields)[]).filter(
    (field) => !(field in given) && !isDeepStrictEqual(stored[field], original[field]),
  );
  const blank = { name: null, status: 'active', capabilities: [], endpointUrl: null, ...original };
  const reset = planner.drop(['agents', id], lacking).map((field) => [field, blank[field]]);
  return { id, ...Object.fromEntries(reset), ...given };
}

/** The policy that an agent takes over from defaults that change. It would otherwise have theirs for a moment. */
function takenOver(before: AgentSource, given: Settings, defaults: DefaultsPlan): Settings {
  const [own, from, to] = [toLevel(before.metadata), toLevel(defaults.before), toLevel(defaults.after)];
  const isTaken = (name: string): boolean =>
    name in policySchema.shape && !(name in own) && !isDeepStrictEqual(from[name], to[name]);
  return Object.fromEntries(Object.entries(given).filter(([key]) => isTaken(settingName(key))));
}

/** Why an agent must be saved although none of its fields changes. */
async function reasonToSave(
  planner: Planner,
  [before, planned]: [AgentSource, Agent],
  given: Settings,
  defaults: DefaultsPlan,
): Promise<string | undefined> {
  const now = await planner.resolve(before, defaults.before, defaults.vetting);
  if (planned.backend.member !== undefined && now.agent?.backend.member === undefined)
    return 'Its pool, which no admin has saved yet, comes into use.';
  const entersSecret = planned.backend.looseSecrets?.some(
    ({ owner, name }) => owner === 'agent' && wasEntered(given, name),
  );
  const hasMoved = now.problem !== undefined || now.agent?.backend.digest !== planned.backend.digest;
  return entersSecret && hasMoved ? enteredAgain : undefined;
}

export async function planAgent(
  planner: Planner,
  [id, { settings: given = {}, ...givenFields }]: [string, AgentSpec],
  defaults: DefaultsPlan,
): Promise<Step | undefined> {
  const { access, parts } = planner;
  const { store, registry, guard, catalog } = parts;
  const [at, settingsAt] = [
    ['agents', id],
    ['agents', id, 'settings'],
  ];
  const builtIn = builtInAgent(planner, id);
  const before = (isStorableName(id) ? await store.agents.get(access.partition, id) : undefined) ?? builtIn;
  const stored = before?.metadata ?? null;
  const dropped = planner.drop(settingsAt, unlistedKeys(stored, given, builtIn?.metadata));
  // A dropped setting goes back to the built-in agent's, unless that is a secret, which was meant for its own address.
  const restored = Object.entries(settingsIn(builtIn?.metadata)).filter(
    ([key, value]) =>
      dropped.map(settingName).includes(settingName(key)) &&
      isDeepStrictEqual(guard.hide({ [key]: value }), { [key]: value }),
  );
  const metadata = mergeSettings(guard.hide(stored), { ...Object.fromEntries(restored), ...given }, dropped);
  const change = { ...mergeFields(planner, id, fieldsOf(before), givenFields), metadata };
  const handler = registry.handlerFor(metadata, defaults.after);
  const isSound = await planner.checkSettings(settingsAt, [stored, given], handler ? [handler] : []);
  if (!isSound || (!defaults.isSound && handler)) return undefined;

  const works = before !== undefined && (await planner.resolve(before, defaults.before)).problem === undefined;
  let fields: Step['change']['fields'];
  let note: string | undefined;
  try {
    const { record, agent, problem } = await catalog.tryAgent(access, change, defaults.after, defaults.vetting);
    fields = planner.differences(comparable(before), comparable(record));
    const keepsSettings = before && !fields.some(({ field }) => field.startsWith('settings.'));
    if (problem === undefined) {
      if (agent && !keepsSettings) registry.checkRules(agent.policy);
      if (before && agent && keepsSettings) note = await reasonToSave(planner, [before, agent], given, defaults);
    } else if (works || !keepsSettings)
      planner.problems.push({ path: handler ? at : [...settingsAt, 'agent_type'], message: problem });
    else planner.warnings.push(`${id} cannot run. ${problem}`);
    if (keepsSettings && !note) Object.assign(change, { metadata: undefined });
  } catch (error) {
    planner.problems.push(planner.toProblem(error, at, settingsAt));
    return undefined;
  }
  if (before && fields.length === 0 && !note) return undefined;

  let read = before;
  const save = async (saved: AgentChange): Promise<void> => {
    read = await catalog.saveAgent(access, saved, isStill(read, `the agent ${id}`));
  };
  const early = works ? takenOver(before, given, defaults) : {};
  return {
    change: { kind: 'agent', id, action: before ? 'update' : 'create', fields, note },
    async prepare() {
      if (Object.keys(early).length > 0) await save({ id, metadata: mergeSettings(guard.hide(stored), early, []) });
    },
    write: () => save(change),
  };
}

/** The agents that the spec lacks are deleted, or else stay and inherit the new defaults. */
export async function planOtherAgents(
  planner: Planner,
  listed: ReadonlySet<string>,
  defaults: DefaultsPlan,
): Promise<Step[]> {
  const { access, parts } = planner;
  const steps: Step[] = [];
  for await (const source of parts.registry.sources(access.partition)) {
    const { id, updatedAt } = source;
    if (listed.has(id)) continue;
    if (isStored(source) && planner.drop(['agents'], [id]).length > 0) {
      const builtIn = builtInAgent(planner, id);
      const fields = builtIn ? planner.differences(comparable(source), comparable(builtIn)) : [];
      const note = builtIn && 'It is built in, so it stays, active and with its built-in settings.';
      steps.push({
        change: { kind: 'agent', id, action: 'delete', fields, note },
        write: () => parts.catalog.deleteAgent(access, id, isStill({ updatedAt }, `the agent ${id}`)),
      });
    } else if (defaults.step && !(await planner.resolve(source, defaults.before)).problem) {
      const { problem } = await planner.resolve(source, defaults.after, defaults.vetting);
      if (problem) planner.warnings.push(`${id} cannot run under the new defaults. ${problem}`);
    }
  }
  return steps.sort((a, b) => (String(a.change.id) < String(b.change.id) ? -1 : 1));
}

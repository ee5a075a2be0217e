import type { Json } from '@a2a-gateway/handler';
import { defaultsId, type Vetting } from '../agents/agent-registry.ts';
import { wasEntered } from '../agents/backend-moves.ts';
import { toLevel } from '../agents/levels.ts';
import { mergeSettings, type Settings, unlistedKeys } from './merge-settings.ts';
import { isStill, type Planner, type Step } from './planner.ts';

export interface DefaultsPlan {
  before: Json;
  after: Json;
  /** Counts the secrets that the spec gives in the defaults as entered. */
  vetting: Vetting;
  /** Agents can be judged against `after`. */
  isSound: boolean;
  step?: Step;
}

export const enteredAgain = 'Its secret is entered again, since the address that it inherits has changed.';

/** Whether a secret of the defaults is held back from a new address in the environment, until it is entered again. */
async function awaitsEntry(planner: Planner, after: Json, vetting: Vetting): Promise<boolean> {
  for (const { name } of planner.parts.registry.handlers) {
    const source = { id: defaultsId, metadata: { agent_type: name } };
    if ((await planner.resolve(source, after)).problem && !(await planner.resolve(source, after, vetting)).problem)
      return true;
  }
  return false;
}

export async function planDefaults(planner: Planner, given: Settings): Promise<DefaultsPlan> {
  const { access, parts } = planner;
  const { store, registry, guard, catalog } = parts;
  const at = ['defaults'];
  const row = await store.settings.get(access.partition, defaultsId);
  const before = row?.setting ?? null;
  const vetting: Vetting = { isEntered: ({ owner, name }) => owner === 'defaults' && wasEntered(given, name) };
  // A secret that is only kept goes as its mask, so that it cannot follow a changed address.
  const setting = mergeSettings(guard.hide(before), given, planner.drop(at, unlistedKeys(before, given)));
  const unsound = { before, after: setting, vetting, isSound: false };
  if (!(await planner.checkSettings(at, [before, given], registry.handlers))) return unsound;

  try {
    const after = guard.accept(access.principal, setting, before, 'setting');
    const fields = planner.differences({ settings: toLevel(before) }, { settings: toLevel(after) });
    const plan = { before, after, vetting, isSound: true };
    if (fields.length === 0 && !(await awaitsEntry(planner, after, vetting))) return plan;
    await catalog.checkDefaults(access, after, before);
    const step: Step = {
      change: {
        ...{ kind: 'defaults', action: 'update' },
        fields: fields.map((change) => ({ ...change, field: change.field.replace('settings.', '') })),
        note: fields.length === 0 ? enteredAgain : undefined,
      },
      write: () => catalog.saveSetting(access, { id: defaultsId, setting }, isStill(row, 'the defaults')),
    };
    return { ...plan, step };
  } catch (error) {
    planner.problems.push(planner.toProblem(error, at));
    return unsound;
  }
}

import type { AgentHandler, Json } from '@a2a-gateway/handler';
import { z } from 'zod';
import { DaemonError } from '../daemon-error.ts';
import { isJsonObject } from '../storable.ts';
import { type Level, settingName, toLevel } from './levels.ts';

/** The key of an agent's metadata that lists its pool. */
export const poolKey = 'backends';
const maxMembers = 32;

export interface Member {
  id: string;
  draining: boolean;
  settings: Level;
}

const memberSchema = z.object({
  id: z.string().regex(/^[\w.-]{1,64}$/, 'expected 1 to 64 letters, digits, dots, dashes or underscores'),
  draining: z.union([z.boolean(), z.stringbool()], 'expected true or false').default(false),
});
const poolSchema = z
  .array(memberSchema)
  .max(maxMembers)
  .refine((members) => new Set(members.map(({ id }) => id)).size === members.length, 'two members have one id');

/** Reads the pools in settings. A list that names no backend's address is some other data, and is left alone. */
export class Pools {
  readonly #addresses: string[];

  constructor(handlers: readonly AgentHandler[]) {
    this.#addresses = [...new Set(handlers.flatMap(({ config }) => config.addresses ?? []).map(settingName))].sort();
  }

  /** A member's id and addresses: the part of it that only an admin may choose. */
  identityOf(member: Json | undefined): Json {
    const level = toLevel(member);
    return [
      level.id ?? null,
      Object.fromEntries(this.#addresses.flatMap((key) => (key in level ? [[key, level[key] ?? null]] : []))),
    ];
  }

  /** The identities of the members, in no matter what order they are listed. Nothing, if there is no pool. */
  layoutOf(settings: Json | undefined): string | undefined {
    const identities = this.#listOf(settings)?.map((member) => JSON.stringify(this.identityOf(member)));
    return identities?.sort().join('\n');
  }

  membersOf(settings: Json | undefined): Member[] | undefined {
    const levels = this.#listOf(settings)?.map((member) => toLevel(member));
    if (!levels) return undefined;
    const { data, error } = poolSchema.safeParse(levels.map((level) => ({ ...level })));
    if (data) return data.map((member, index) => ({ ...member, settings: levels[index] ?? {} }));
    const problems = error.issues.slice(0, 5).map(({ path, message }) => `${[poolKey, ...path].join('.')}: ${message}`);
    throw new DaemonError('agent-misconfigured', `The agent's settings need fixing. ${problems.join('; ')}.`);
  }

  #listOf(settings: Json | undefined): Json[] | undefined {
    const list = toLevel(settings)[poolKey];
    const hasAddress = (item: Json): boolean =>
      isJsonObject(item) && Object.keys(toLevel(item)).some((key) => this.#addresses.includes(key));
    return Array.isArray(list) && list.some(hasAddress) ? list : undefined;
  }
}

import { z } from 'zod';
import type { Agent } from './agent.ts';

export interface Skill {
  id: string;
  name: string;
  description: string;
  tags: string[];
  examples?: string[];
}

/** All that a card may show of an agent's metadata. */
export interface AgentDescription {
  description: string;
  version: string;
  provider?: { organization: string; url: string };
  documentationUrl?: string;
  iconUrl?: string;
  skills: Skill[];
  /** Shown only to signed-in callers. */
  extendedSkills: Skill[];
}

// A value of the wrong shape is left out: a mistake in a description must not stop discovery.
function lenient<T>(schema: z.ZodType<T>): z.ZodType<T | undefined> {
  return schema.optional().catch(undefined);
}

const text = z
  .string()
  .trim()
  .min(1)
  .transform((value) => value.toWellFormed());
const texts = lenient(z.array(text).min(1));
const link = z.url({ protocol: /^https?$/ }).pipe(text);

const skillSchema = z.object({
  id: lenient(text),
  name: lenient(text),
  description: lenient(text),
  tags: texts,
  examples: texts,
});
const skillsSchema = z.array(lenient(z.union([text.transform((name) => ({ name })), skillSchema]))).catch([]);

const metadataSchema = z.object({
  description: lenient(text),
  version: lenient(z.union([text, z.number().transform(String)])),
  provider: lenient(z.object({ organization: text, url: link })),
  documentation_url: lenient(link),
  icon_url: lenient(link),
  skills: skillsSchema,
  extended_skills: skillsSchema,
});

/** A2A requires every field but `examples`, so those not given repeat the name. */
function toSkills(given: readonly (Partial<Skill> | undefined)[]): Skill[] {
  return given.flatMap((skill = {}) => {
    const id = skill.id ?? skill.name;
    if (id === undefined) return [];
    const { name = id, description = name, tags = [id], examples } = skill;
    return [{ id, name, description, tags, examples }];
  });
}

/** What callers may be told of an agent, on a card or as a tool. */
export function describeAgent(agent: Agent): AgentDescription {
  const metadata = metadataSchema.parse(agent.metadata);
  const name = agent.name.toWellFormed();
  const description = metadata.description ?? `The agent ${name}.`;
  const skills = [metadata.skills, skillsSchema.parse(agent.capabilities)].map(toSkills).find(({ length }) => length);
  return {
    description,
    version: metadata.version ?? '1.0.0',
    provider: metadata.provider,
    documentationUrl: metadata.documentation_url,
    iconUrl: metadata.icon_url,
    skills: skills ?? toSkills([{ id: 'general', name, description }]),
    extendedSkills: toSkills(metadata.extended_skills),
  };
}

import { hash } from 'node:crypto';
import { type Agent, DaemonError, describeAgent } from '@a2a-gateway/engine';
import type { Caller } from './caller.ts';
import { shorten } from './shorten.ts';

const prefix = 'ask_';
/** Models allow 64 characters in a name, and a client puts the server's name first. */
const plainId = /^[\w-]{1,36}$/;
const hashed = /_[0-9a-f]{8}$/;
/** Claude Code cuts a description at 2,048. */
const maxDescription = 1_800;

/** It follows from the id alone, so that a name never passes to another agent as the list changes. */
function toolName(agentId: string): string {
  if (plainId.test(agentId) && !hashed.test(agentId)) return prefix + agentId;
  return `${prefix}${agentId.replace(/[^\w-]+/g, '_').slice(0, 27)}_${hash('sha256', agentId).slice(0, 8)}`;
}

export function describeAskTool(agent: Agent): { name: string; title: string; description: string } {
  const { description, skills, extendedSkills } = describeAgent(agent);
  const name = shorten(agent.name, 100);
  const listed = [...skills, ...extendedSkills]
    .filter((skill) => skill.description !== description)
    .map((skill) => `\n- ${skill.name}${skill.description === skill.name ? '' : `: ${skill.description}`}`);
  const text = `Gives a task to the agent "${name}". ${description}${listed.length ? `\nSkills:${listed.join('')}` : ''}`;
  return { name: toolName(agent.id), title: `Ask ${name}`, description: shorten(text, maxDescription) };
}

/** The agent that a tool's name stands for, if the caller may use it. */
export async function findAgentId({ agents, access }: Caller, name: string): Promise<string | undefined> {
  if (!name.startsWith(prefix)) return undefined;
  const id = name.slice(prefix.length);
  if (hashed.test(id)) return (await agents.list(access)).find((agent) => toolName(agent.id) === name)?.id;
  if (!plainId.test(id)) return undefined;
  return agents.resolve(access, id).then(
    () => id,
    // Any other refusal comes again from the call, as its result.
    (error) => (DaemonError.is(error, 'agent-not-found') || DaemonError.is(error, 'forbidden') ? undefined : id),
  );
}

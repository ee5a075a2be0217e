import { type RemoteAgent, RemoteRefusal } from './remote-agent.ts';

/** Each costs a call. */
const maxReferences = 20;

/**
 * The referenced tasks that may be passed on. The remote agent sees all callers as one, and may load a referenced
 * task for its model. So an id that it knows from another conversation is left out.
 */
export async function allowedReferences(agent: RemoteAgent, ids: readonly string[] = []): Promise<string[]> {
  const allowed: string[] = [];
  for (const id of [...new Set(ids)].slice(0, maxReferences)) {
    if (await isAllowed(agent, id)) allowed.push(id);
  }
  return allowed;
}

async function isAllowed(agent: RemoteAgent, id: string): Promise<boolean> {
  // Over HTTP+JSON the id goes into a path, where other characters could name something else.
  if (!/^\w[\w.:-]*$/.test(id)) return false;
  try {
    return (await agent.getTask(id)).contextId === agent.contextId;
  } catch (error) {
    if (error instanceof RemoteRefusal) return error.reason === 'TASK_NOT_FOUND';
    throw error;
  }
}

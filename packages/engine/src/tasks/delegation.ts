import { DaemonError } from '../daemon-error.ts';
import { isStorableId } from '../limits.ts';
import type { LiveTask } from '../live/live-task.ts';
import { markOf, readChain } from '../log/delegation-chain.ts';
import { childNoteId, type Delegation, type Hop } from '../log/task-event.ts';
import { isFinished, type TaskState } from '../log/task-state.ts';
import { mapFew } from '../map-few.ts';
import type { TaskRef } from '../store/store.ts';
import { interrupt } from '../work/fail-task.ts';
import { change, type Desk } from './desk.ts';

// Nothing here asks who is calling. A chain can get its own task refused or canceled, and opens no other to anyone.

const maxHops = 8;
const maxChildren = 1_000;

/** A new task's place in its chain. With `refusal`, it may only be a retry of a task that is stored. */
export interface Placed {
  delegation: Delegation;
  refusal?: DaemonError;
}

function refuse(message: string): DaemonError {
  return new DaemonError('message-refused', message);
}

/** A completed task may leave work running behind it. */
function wasCutShort(state: TaskState): boolean {
  return isFinished(state) && state.current.status !== 'completed';
}

/** The task that a hop names, if it is one of this partition's. */
async function findHop(
  { tasks, limits }: Desk,
  partition: string,
  { taskId, mark }: Hop,
): Promise<TaskState | undefined> {
  if (!isStorableId(taskId, limits)) return undefined;
  using hold = await tasks.open({ partition, taskId });
  const { stored } = hold.task;
  return stored && markOf(stored) === mark ? stored : undefined;
}

function refusalBy(parent: TaskState): DaemonError | undefined {
  if (wasCutShort(parent)) return refuse(`The task that delegated this one has ended as ${parent.current.status}.`);
  if ((parent.children?.length ?? 0) < maxChildren) return undefined;
  return refuse(`The task that delegated this one has reached its limit of ${maxChildren} children.`);
}

/** Throws for a loop, or a chain that is too long. */
export async function placeInChain(desk: Desk, partition: string, agentId: string, text: string): Promise<Placed> {
  const chain = readChain(text);
  const { hops } = chain;
  if (hops.length > maxHops) throw refuse(`This request has been delegated more than ${maxHops} times in a row.`);
  for (const [index, hop] of hops.entries()) {
    if (hop.agentId !== agentId || !(await findHop(desk, partition, hop))) continue;
    const loop = [...hops.slice(index), hop].map((each) => each.agentId).join(' → ');
    throw refuse(`This delegation is a loop: ${loop}. An agent cannot take a task that its own work led to.`);
  }
  const parent = await findHop(desk, partition, hops.at(-1) as Hop);
  return { delegation: { ...chain, local: parent !== undefined }, refusal: parent && refusalBy(parent) };
}

function cancelChild(desk: Desk, child: LiveTask, parent: TaskState): Promise<void> {
  const reason = `The task that delegated this one ended as ${parent.current.status}.`;
  return change(desk, child, (state) => (isFinished(state) ? [] : [interrupt(state, 'canceled', { reason })]));
}

/**
 * Notes a stored task in its parent's log. That orders it against the parent's end: either the end comes later, and
 * finds the note, or it is seen here.
 */
export async function joinParent(desk: Desk, child: LiveTask): Promise<void> {
  const { delegation } = child.state.request;
  const hop = delegation?.local ? delegation.hops.at(-1) : undefined;
  if (!hop) return;
  const { partition, taskId } = child.ref;
  using hold = await desk.tasks.open({ partition, taskId: hop.taskId }, { urgent: true });
  const { task: parent } = hold;
  if (!parent.stored || markOf(parent.stored) !== hop.mark) return;
  await change(desk, parent, ({ children = [] }) =>
    children.some((known) => known.local && known.taskId === taskId)
      ? []
      : [{ type: 'push-tried', id: childNoteId, change: 0, child: taskId }],
  );
  if (wasCutShort(parent.state)) await cancelChild(desk, child, parent.state);
}

/** Each child's own end then cancels its children in turn. */
export async function cancelChildren(desk: Desk, { partition }: TaskRef, parent: TaskState): Promise<void> {
  const children = parent.children?.filter(({ local }) => local) ?? [];
  await mapFew(children, async ({ taskId }) => {
    using hold = await desk.tasks.open({ partition, taskId }, { urgent: true });
    // The child may have been deleted, and its id taken by another task.
    const isChild = hold.task.stored?.request.delegation?.hops.at(-1)?.mark === markOf(parent);
    if (isChild) await cancelChild(desk, hold.task, parent);
  });
}

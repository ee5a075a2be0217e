import type { Access } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import type { LiveTask } from '../live/live-task.ts';
import { noRoom } from '../live/reading-room.ts';
import type { TaskEvent } from '../log/task-event.ts';
import { bytesPerCharacter, lengthAsJson, workerBytes } from '../memory.ts';
import { startOn } from '../work/placement.ts';
import { askHost, overloaded } from './admit.ts';
import { joinParent, placeInChain } from './delegation.ts';
import { change, type Desk } from './desk.ts';
import { planNewTask } from './new-task.ts';
import { addPush, callerPushes } from './push-configs.ts';
import { type CheckedRequest, checkAccepted } from './send-request.ts';
import type { Subscription } from './subscription.ts';

/**
 * The first entry makes this replica the task's owner if anything is due, so its worker can begin at once. The sender
 * subscribes before anything else is awaited, as a later snapshot would lack the run's progress.
 */
async function storeAndStart(
  desk: Desk,
  access: Access,
  task: LiveTask,
  { events, fingerprint }: { events: TaskEvent[]; fingerprint: string },
): Promise<Subscription> {
  await desk.tasks.create(task, events);
  desk.workers.attend(task);
  if (task.stored?.request.fingerprint !== fingerprint) {
    const message = `The task id ${task.ref.taskId} is taken by another request. Choose a new id.`;
    throw new DaemonError('task-id-taken', message, { field: 'task_id' });
  }
  return desk.readers.subscribe(access, task);
}

/** Stores a new task, or finds it again for a retry. */
export async function acceptTask(desk: Desk, access: Access, request: CheckedRequest): Promise<Subscription> {
  const { agents, workers, memory, limits } = desk;
  const { partition } = access;
  const agent = await agents.resolve(access, access.agentId ?? request.agentId);
  checkAccepted(request.message.parts, agent.handler.accepts);
  const placed = request.delegation ? await placeInChain(desk, partition, agent.id, request.delegation) : undefined;
  const hostRefusal = desk.hooks.admit && (await askHost(desk, access, request, agent.id));
  using allowance = await desk.meters.admit(access);

  const planned = planNewTask(access, request, agent, agents.rulebook, placed?.delegation);
  const { taskId, fingerprint, events, mayStart } = planned;
  using hold = desk.tasks.hold({ partition, taskId }, { whole: true });
  const { task } = hold;
  // A retry can find its task running here, with its message cut.
  using _whole = task.stored && (await desk.tasks.open(task.ref, { urgent: true }));
  const limit = workers.load.limitReached(partition, limits);
  const length = lengthAsJson(events);
  const room = memory.tryHold(partition, length * bytesPerCharacter + workerBytes);
  using _room = { [Symbol.dispose]: () => room?.release() };
  const refusal =
    placed?.refusal ?? hostRefusal ?? allowance.refusal ?? (limit ? overloaded(limit) : room ? undefined : noRoom());
  if (refusal) {
    await task.sync();
    if (!task.stored) throw refusal;
  }
  // Counted from now, or a burst would pass the limit before its first task was stored.
  using _share = workers.load.add(task, length);
  // Storing the intent to start with the acceptance saves a round trip.
  const { digest, member } = agent.backend;
  const startsNow = mayStart && member === undefined && !desk.lines.has(digest) && !desk.pace.isSlow;
  if (desk.isDraining) throw new DaemonError('unavailable', 'The gateway is shutting down. Try again.');
  const accepting = Promise.all([
    storeAndStart(desk, access, task, { events: startsNow ? [...events, startOn(agent)] : events, fingerprint }),
    desk.register.note(partition),
  ]);
  desk.accepting.add(accepting);
  const [subscription] = await accepting.finally(() => desk.accepting.delete(accepting));
  // A retry's request was read from the log, or was there before.
  if (events.some((event) => event.type === 'accepted' && event.request === task.stored?.request))
    allowance.noteStored();
  try {
    if (placed) await joinParent(desk, task);
    const { push } = request;
    // A retry may bring a webhook that the first attempt lacked.
    if (push && !callerPushes(task.state).some((config) => config.id === push.id))
      await change(desk, task, (state) => addPush(state, push, limits));
  } catch (error) {
    subscription.close();
    throw error;
  }
  return subscription;
}

import { DaemonError } from '../daemon-error.ts';
import { digest } from './ids.ts';
import type { Chain, Hop } from './task-event.ts';
import type { TaskState } from './task-state.ts';

// A chain travels as one header in the form of a query string: `caller`, then `agent`, `task` and `mark` for each hop.

const maxLength = 6_000;
const maxValueLength = 256;

/**
 * Two gateways can have the same partitions, agents and task ids. The mark tells this task from its namesakes, and
 * cannot be worked out from the id, so a stranger cannot hang children on the task.
 */
export function markOf({ request, changes }: TaskState): string {
  return digest([request.fingerprint, request.contextId, changes[0]?.at]).slice(0, 16);
}

/** What the task's own children are to be sent. */
export function writeChain(taskId: string, state: TaskState): string {
  const { delegation, caller, agentId } = state.request;
  const { firstCaller, hops }: Chain = delegation ?? { firstCaller: caller.slice(0, maxValueLength), hops: [] };
  const fields = new URLSearchParams(firstCaller === undefined ? {} : { caller: firstCaller });
  for (const hop of [...hops, { agentId, taskId, mark: markOf(state) }]) {
    fields.append('agent', hop.agentId);
    fields.append('task', hop.taskId);
    fields.append('mark', hop.mark);
  }
  return fields.toString();
}

/** A damaged chain is refused, because dropping it would hide a loop. The result is unverified. */
export function readChain(text: unknown): Chain {
  const fields = new URLSearchParams(typeof text === 'string' && text.length <= maxLength ? text : '');
  const [agents, tasks, marks] = [fields.getAll('agent'), fields.getAll('task'), fields.getAll('mark')];
  const hops = tasks.map((taskId, index): Hop => ({ agentId: agents[index] ?? '', taskId, mark: marks[index] ?? '' }));
  const firstCaller = fields.get('caller')?.slice(0, maxValueLength) || undefined;
  const isWhole = ({ agentId, taskId, mark }: Hop): boolean =>
    agentId !== '' && taskId !== '' && /^[\w-]{1,64}$/.test(mark);
  if (hops.length > 0 && hops.every(isWhole)) return { firstCaller, hops };
  const message = `The delegation chain is damaged, or over ${maxLength} characters. Pass X-Delegation on as it came.`;
  throw new DaemonError('invalid-request', message, { field: 'delegation' });
}

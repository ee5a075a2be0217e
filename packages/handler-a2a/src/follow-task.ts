import { setTimeout as sleep } from 'node:timers/promises';
import { type AgentEvent, HandlerError } from '@a2a-gateway/handler';
import { type RemoteAgent, RemoteRefusal, Silence } from './remote-agent.ts';
import type { RemoteCheckpoint, RemoteTask } from './remote-task.ts';

type Events = AsyncGenerator<AgentEvent<RemoteCheckpoint>>;

// A subscription can miss the end of a task that finishes while it opens, so a quiet one is checked.
const quietSubscriptionMs = 15_000;
const firstPollMs = 50;
const slowestPollMs = 2000;

/** Whether trying again may help. */
export function isPassing(error: unknown): error is HandlerError {
  return HandlerError.is(error) && (error.code === 'unreachable' || error.code === 'busy');
}

/** Follows a task until it settles: by subscription where that works, and by polling where it does not. */
export async function* followTask(agent: RemoteAgent, task: RemoteTask, id: string, signal: AbortSignal): Events {
  for (let pollMs = firstPollMs; ; pollMs = Math.min(pollMs * 2, slowestPollMs)) {
    let outage: HandlerError | undefined;
    try {
      yield* task.apply({ $case: 'task', value: await agent.getTask(id) });
      if (!task.settled) yield* subscribe(agent, task, id);
    } catch (error) {
      if (!isPassing(error)) throw error;
      outage = error;
    }
    if (task.settled) return;
    if (Date.now() - task.changedAt >= agent.timeoutMs) {
      throw outage ? new HandlerError(outage.message, { code: 'unreachable' }) : new Silence(agent.timeoutMs);
    }
    await sleep(pollMs, undefined, { signal });
  }
}

async function* subscribe(agent: RemoteAgent, task: RemoteTask, id: string): Events {
  let hasSnapshot = false;
  try {
    for await (const update of agent.subscribe(id, Math.min(agent.timeoutMs, quietSubscriptionMs))) {
      hasSnapshot ||= update.$case === 'task';
      // Without an opening snapshot, as in some 0.3 servers, chunks may be missing. Polling has them all.
      if (!hasSnapshot) return;
      yield* task.apply(update);
      if (task.settled) return;
    }
  } catch (error) {
    // A task that has just ended refuses subscriptions. The next poll tells.
    if (!(error instanceof RemoteRefusal || error instanceof Silence)) throw error;
  }
}

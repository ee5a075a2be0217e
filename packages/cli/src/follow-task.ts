import { setTimeout as sleep } from 'node:timers/promises';
import type { Task, TaskEvent } from './api.ts';
import { CliError, exitCodes } from './exit.ts';
import type { GatewayClient } from './gateway-client.ts';
import { isFinal } from './task-status.ts';
import { remark } from './terminal.ts';

const reconnectForMs = 60_000;
const reconnectDelayMs = 500;

/** The whole task, in the events that carry it. */
export function taskOf({ event, data }: TaskEvent): Task | undefined {
  return event === 'snapshot' || event === 'status' ? data : undefined;
}

export function exitCodeOf(task: Task): number {
  if (task.status === 'completed') return 0;
  return isFinal(task) ? exitCodes.failed : exitCodes.waiting;
}

/** Yields a task's events until it ends. A task outlives a gateway's restart, so this does too, from a new snapshot. */
export async function* followTask(client: GatewayClient, taskId: string): AsyncGenerator<TaskEvent, void> {
  let giveUpAt = 0;
  for (;;) {
    try {
      for await (const update of client.taskEvents(taskId)) {
        giveUpAt = Number.POSITIVE_INFINITY;
        yield update;
        const task = taskOf(update);
        if (task && isFinal(task)) return;
      }
    } catch (error) {
      const mayPass = error instanceof CliError ? error.kind === 'unavailable' : error instanceof TypeError;
      if (!mayPass || Date.now() > giveUpAt) throw error;
      if (giveUpAt === Number.POSITIVE_INFINITY) {
        remark('\nThe connection was lost. Trying again for a minute.');
        giveUpAt = Date.now() + reconnectForMs;
      }
    }
    await sleep(reconnectDelayMs);
  }
}

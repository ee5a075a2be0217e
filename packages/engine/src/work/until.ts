import { setTimeout as sleep } from 'node:timers/promises';

const checkEveryMs = 10;

export async function until(isDone: () => boolean, deadline: AbortSignal): Promise<void> {
  while (!isDone() && !deadline.aborted) await sleep(checkEveryMs);
}

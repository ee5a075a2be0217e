import type { TaskView } from '@a2a-gateway/engine';
import { v1 } from './v1.ts';
import { v03 } from './v03.ts';

/** A webhook's body: a `StreamResponse` for the format `1.0`, and a `Task` for `0.3`. */
export function pushPayload(format: string, task: TaskView): { contentType: string; body: string } {
  // A notification may be sent late, and must not pair an early status with the finished answer.
  const options = { historyLength: 0, includeArtifacts: task.status !== 'submitted' && task.status !== 'working' };
  return format === '0.3'
    ? { contentType: 'application/json', body: JSON.stringify(v03.taskEvent(task, options)) }
    : { contentType: 'application/a2a+json', body: JSON.stringify(v1.taskEvent(task, options)) };
}

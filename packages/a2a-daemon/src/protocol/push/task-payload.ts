import type { TaskView } from '../../tasks/task-view.ts';

export function taskPayload(_task: TaskView, format: string): object {
  throw new Error(`There is no webhook payload in the format "${format}".`);
}

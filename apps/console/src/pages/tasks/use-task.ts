import type { Task, TaskEvent } from '@a2a-gateway/cli/api';
import { useEffect, useState } from 'preact/hooks';
import { follow } from '../../api/follow.ts';
import { gatewayNow, messageOf } from '../../api/http.ts';
import { path } from '../../api/partition-api.ts';
import { isFinished } from '../../api/task-status.ts';
import type { Load } from '../../ui/use-load.ts';
import { useWorkspace } from '../../workspace/workspace.ts';

function apply(task: Task | undefined, { event, data }: TaskEvent): Task | undefined {
  if (event === 'snapshot' || event === 'status') return data;
  if (!task) return undefined;
  switch (event) {
    case 'text':
      return { ...task, answer: task.answer + data.text };
    case 'replace':
      return { ...task, answer: data.answer };
    case 'progress':
      return { ...task, progress: [...task.progress, { ...data, at: new Date(gatewayNow()).toISOString() }] };
    case 'artifact':
      return { ...task, artifacts: [...task.artifacts.filter(({ id }) => id !== data.id), data] };
    default:
      return task;
  }
}

/** Follows a task to its end. Key the component by `id`. */
export function useTask(id: string): Load<Task> {
  const { api } = useWorkspace();
  const [state, setState] = useState<{ data?: Task; error?: string }>({});
  const [attempt, setAttempt] = useState(0);

  useEffect(() => {
    let task: Task | undefined;
    const stop = follow(api, path`tasks/${id}/events`, {
      onEvent(event, data) {
        task = apply(task, { event, data } as TaskEvent);
        setState({ data: task });
        if (task && isFinished(task)) stop();
      },
      onDrop: (error) => error && setState((last) => ({ ...last, error: messageOf(error) })),
    });
    return stop;
  }, [api, id, attempt]);

  return { ...state, reload: () => setAttempt(attempt + 1) };
}

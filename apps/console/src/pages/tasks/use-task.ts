import { useEffect, useState } from 'preact/hooks';
import { follow } from '../../api/follow.ts';
import { messageOf } from '../../api/http.ts';
import { path } from '../../api/partition-api.ts';
import { type Artifact, isFinished, type Progress, type Task } from '../../api/types.ts';
import { useWorkspace } from '../../app/workspace.ts';
import type { Load } from '../../ui/use-load.ts';

function apply(task: Task | undefined, event: string, data: unknown): Task | undefined {
  if (event === 'snapshot' || event === 'status') return data as Task;
  if (!task) return undefined;
  switch (event) {
    case 'text':
      return { ...task, answer: task.answer + (data as { text: string }).text };
    case 'replace':
      return { ...task, answer: (data as { answer: string }).answer };
    case 'progress':
      return { ...task, progress: [...task.progress, data as Progress] };
    case 'artifact': {
      const artifact = data as Artifact;
      return { ...task, artifacts: [...task.artifacts.filter(({ id }) => id !== artifact.id), artifact] };
    }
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
        task = apply(task, event, data);
        setState({ data: task });
        if (task && isFinished(task)) stop();
      },
      onDrop: (error) => error && setState((last) => ({ ...last, error: messageOf(error) })),
    });
    return stop;
  }, [api, id, attempt]);

  return { ...state, reload: () => setAttempt(attempt + 1) };
}

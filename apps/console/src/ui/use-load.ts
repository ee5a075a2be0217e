import { useEffect, useMemo, useState } from 'preact/hooks';
import { isOutage, messageOf } from '../api/http.ts';
import { useWorkspace } from '../workspace/workspace.ts';

export interface Load<Data> {
  data?: Data;
  error?: string;
  reload(): void;
}

/**
 * Loads what `key` names. A new `revision` or a new sign-in loads it again while the last data stays on screen, one
 * request at a time, so that answers cannot overtake each other.
 */
export function useLoad<Data>(load: () => Promise<Data>, key = '', revision = 0): Load<Data> {
  const { api, revision: news } = useWorkspace();
  const job = useMemo(() => ({ load, running: false, again: false, abandoned: false }), [key]);
  const [result, setResult] = useState<{ job?: object; data?: Data; error?: string; isDown?: boolean }>({});
  job.load = load;

  async function reload(): Promise<void> {
    job.again = true;
    if (job.running) return;
    job.running = true;
    while (job.again && !job.abandoned) {
      job.again = false;
      const outcome = await job.load().then(
        (data) => ({ data, error: undefined, isDown: false }),
        (error: unknown) => ({ error: messageOf(error), isDown: isOutage(error) }),
      );
      if (!job.abandoned) setResult((last) => ({ ...(last.job === job && last), ...outcome, job }));
    }
    job.running = false;
  }

  useEffect(() => void reload(), [job, api, revision]);
  // What an outage stopped is tried again when the feed reconnects or polls.
  useEffect(() => {
    if (result.isDown && !job.running) void reload();
  }, [news]);
  useEffect(
    () => () => {
      job.abandoned = true;
    },
    [job],
  );
  return result.job === job ? { data: result.data, error: result.error, reload } : { reload };
}

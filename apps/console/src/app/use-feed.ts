import { useEffect, useState } from 'preact/hooks';
import { follow } from '../api/follow.ts';
import type { PartitionApi } from '../api/partition-api.ts';

export type Connection = 'Connecting' | 'Live' | 'Reconnecting';

/** However busy the partition is, lists are fetched no more often than this. */
const throttleMs = 600;
/** For a hidden tab, and for hosts that cannot stream. */
const pollMs = 20_000;

/** Follows the partition's status changes. */
export function useFeed(api: PartitionApi, enabled: boolean): { revision: number; connection: Connection } {
  const [revision, setRevision] = useState(0);
  const [connection, setConnection] = useState<Connection>('Connecting');

  useEffect(() => {
    if (!enabled) return;
    let due: number | undefined;
    const advance = (): void => {
      due = undefined;
      setRevision((last) => last + 1);
    };
    const poll = setInterval(advance, pollMs);
    const stop = follow(api, 'events', {
      onEvent() {
        setConnection('Live');
        due ??= setTimeout(advance, throttleMs);
      },
      onDrop: () => setConnection('Reconnecting'),
    });
    return () => {
      stop();
      clearInterval(poll);
      clearTimeout(due);
    };
  }, [api, enabled]);

  return { revision, connection };
}

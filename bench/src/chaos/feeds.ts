import { setTimeout as sleep } from 'node:timers/promises';
import { slots } from './cluster.ts';
import { Random } from './random.ts';
import type { Scene } from './scene.ts';

/** Follows a tenant's feed, on one replica after another, and returns the ids of the tasks that it has shown so far. */
export function followFeed({ seed, cluster, client }: Scene, tenant: string, signal: AbortSignal): Set<string> {
  const random = new Random(seed, `feed ${tenant}`);
  const shown = new Set<string>();
  void (async () => {
    while (!signal.aborted) {
      const { url, token } = cluster.target(random.pick(slots), { tenant });
      const feed = { url: new URL('/a2a/a2a_sse', url).href, token };
      await client
        .listen(feed, { 'part-id': tenant }, (data) => {
          const { task_id: id } = JSON.parse(data);
          if (id) shown.add(id);
        })
        .catch(() => {});
      await sleep(200);
    }
  })();
  return shown;
}

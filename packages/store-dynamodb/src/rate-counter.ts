import type { Store } from '@a2a-gateway/engine/store';
import { changes, compare, join, lacks } from './dynamo/expression.ts';
import { expiresAt } from './dynamo/schema.ts';
import type { Table } from './dynamo/table.ts';

const id = 'counter';

/** DynamoDB deletes an expired item only days later, so the window is checked on every write. */
export function createRateCounter(gateway: Table): Store['countRate'] {
  return async (key, amount, windowMs) => {
    const items = gateway.within('', 'rate', key);
    for (;;) {
      const now = Date.now();
      const added = await items.update(id, changes({}, { count: amount }), compare('resets_at', '>', now));
      if (added.won)
        return {
          count: Number(added.item?.count),
          resetsInMs: Math.max(0, Number(added.item?.resets_at) - Date.now()),
        };
      const counter = { count: amount, resets_at: now + windowMs, [expiresAt]: Math.ceil((now + windowMs) / 1000) };
      const restarted = await items.put(id, counter, join('OR', lacks('resets_at'), compare('resets_at', '<=', now)));
      if (restarted.won) return { count: amount, resetsInMs: windowMs };
    }
  };
}

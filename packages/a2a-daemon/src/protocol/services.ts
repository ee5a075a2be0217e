import type { Engine } from '@a2a-gateway/engine';
import type { Logger, MemoryBudget } from '@a2a-gateway/gateway-core';
import type { Cards } from './cards/cards.ts';
import type { Webhooks } from './push/webhooks.ts';

/** What the bindings are built on. */
export interface Services {
  engine: Engine;
  cards: Cards;
  webhooks: Webhooks;
  memory: MemoryBudget;
  logger: Logger;
}

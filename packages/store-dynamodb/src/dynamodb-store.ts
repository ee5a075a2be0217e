import type { Store } from '@a2a-gateway/engine/store';
import { DynamoDBClient, type DynamoDBClientConfig } from '@aws-sdk/client-dynamodb';
import { DynamoDBDocumentClient } from '@aws-sdk/lib-dynamodb';
import { readClock } from './dynamo/clock.ts';
import { openTables } from './dynamo/open-tables.ts';
import { createBudgets } from './ledger/budgets.ts';
import { Counters } from './ledger/counters.ts';
import { createLeases } from './log/leases.ts';
import { createListing } from './log/listing.ts';
import { Projector } from './log/projector.ts';
import { createTaskCollection } from './log/task-collection.ts';
import { createTaskLog } from './log/task-log.ts';
import { createPartitionStore } from './partitions.ts';
import { createRateCounter } from './rate-counter.ts';
import { EditedRows } from './records/edited-rows.ts';
import { Keys } from './records/keys.ts';
import { Messages } from './records/messages.ts';
import { Rows } from './records/rows.ts';
import { agentShape, keyShape, settingShape, taskShape } from './records/shapes.ts';
import { Trail } from './records/trail.ts';

/** Settings for `openDynamoDbStore`. */
export interface DynamoDbStoreOptions {
  /** For the AWS SDK's client: `region`, `credentials`, `endpoint`… What is left out, the SDK looks up as usual. */
  client?: DynamoDBClientConfig;
  /** Default: `a2a-`, which gives SilvaEngine's names. */
  tablePrefix?: string;
  /** Whether to create the tables that are missing. One that exists is never altered. Default: false. */
  migrate?: boolean;
}

/** Without a timeout, the SDK waits for ever on a dead connection. */
const requestHandler = { connectionTimeout: 5_000, requestTimeout: 10_000, throwOnRequestTimeout: true };

/**
 * Opens a store on DynamoDB. It rejects if a table is missing or has other keys than it needs.
 *
 * @example
 * const store = await openDynamoDbStore({ client: { region: 'eu-west-1' }, migrate: true });
 */
export async function openDynamoDbStore(options: DynamoDbStoreOptions = {}): Promise<Store> {
  const base = new DynamoDBClient({ requestHandler, maxAttempts: 5, ...options.client });
  const client = DynamoDBDocumentClient.from(base, {
    marshallOptions: { removeUndefinedValues: true },
    unmarshallOptions: { wrapNumbers: Number },
  });
  try {
    const tables = await openTables(client, options.tablePrefix ?? 'a2a-', options.migrate ?? false);
    const { gateway } = tables;
    const tasks = new Rows(tables.tasks, gateway, taskShape);
    const messages = new Messages(tables.messages, gateway);
    const projector = new Projector(gateway, tasks, messages);
    const [trail, counters] = [new Trail(gateway), new Counters(gateway)];
    return {
      log: {
        ...createTaskLog(gateway, tasks, projector),
        ...createListing(gateway),
        ...createLeases(gateway, projector),
        exchanges: (...request) => messages.exchanges(...request),
      },
      agents: new EditedRows(tables.agents, gateway, agentShape),
      settings: new EditedRows(tables.settings, gateway, settingShape),
      keys: new Keys(tables.keys, gateway, keyShape),
      tasks: createTaskCollection(gateway, tasks, projector, trail),
      messages,
      audit: trail,
      usage: {
        sum: (...request) => counters.sum(...request),
        restore: (...request) => counters.restore(...request),
        budgets: createBudgets(gateway, trail),
      },
      exclusive: false,
      partitions: createPartitionStore(tables),
      countRate: createRateCounter(gateway),
      now: () => readClock(client, gateway.name),
      async ping() {
        await gateway.within('', 'ping').get('ping');
      },
      close: async () => base.destroy(),
    };
  } catch (error) {
    base.destroy();
    throw error;
  }
}

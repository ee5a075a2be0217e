import { DaemonError } from '@a2a-gateway/engine/store';
import { type Call, refusal } from '@a2a-gateway/testbed/dynamodb/faulty-proxy';
import { describe, expect, test, vi } from 'vitest';
import {
  agentRecord,
  answer,
  at,
  auditLine,
  bodies,
  claims,
  entry,
  firstPage,
  hour,
  newPartition,
  newRef,
  taskRecord,
  used,
  writeLog,
} from '../../engine/src/testing/fixtures.ts';
import { openDynamoDbStore } from '../src/index.ts';
import { startRig } from './rig.ts';

const { client, documents, proxy, store, fragile, retrying, itemsOf } = await startRig();

const dueNow = { owner: null, dueInMs: 0 };
const twoChunks = 'x'.repeat(390_000);
const completed = taskRecord('task', { status: 'COMPLETED', updatedAt: at(5) });
const isWrite = ({ operation }: Call) => /Put|Update|Delete|Write/.test(operation);
const isCommit = ({ operation, input }: Call) =>
  operation === 'UpdateItem' && String(input.UpdateExpression).includes('#seq');
const isRowWrite = ({ operation, input }: Call) => operation === 'PutItem' && input.TableName === 'a2a-tasks';

/** Runs `act` as a process that dies just before its write number `survived + 1`. Says whether it got that far. */
async function crashAfter(survived: number, act: () => Promise<unknown>) {
  let writes = 0;
  proxy.intercept = (call) => ((isWrite(call) ? ++writes : writes) > survived ? 'drop' : call.forward());
  const result = await act().catch((error) =>
    DaemonError.is(error, 'unavailable') ? 'unavailable' : Promise.reject(error),
  );
  return { result, crashed: writes > survived };
}

/** What every replica does in the background, a minute later. */
async function sweepLater() {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000, shouldAdvanceTime: true });
  await store.log.claimDue({ owner: 'sweeper', leaseMs: hour, limit: 0 });
}

/** Holds back the first request that matches. */
function delay(matches: (call: Call) => boolean) {
  const [reached, released] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  proxy.intercept = async (call) => {
    if (matches(call)) {
      reached.resolve();
      await released.promise;
    }
    return call.forward();
  };
  return { reached: reached.promise, release: released.resolve };
}

describe('a crash between any two writes', () => {
  test('counts and records an entry once if it was stored, whatever its writer counts meanwhile', async () => {
    const outcomes = new Set<boolean>();
    const month = { from: '2026-01-01', to: '2026-01-31', groupBy: [] };
    for (let survived = 0, crashed = true; crashed; survived++) {
      const ref = newRef();
      const effects = { usage: used({ tasks: 1 }), audit: [auditLine(1)] };
      ({ crashed } = await crashAfter(survived, () => fragile.log.append(entry(ref, 1, effects))));
      proxy.intercept = (call) => call.forward();
      await fragile.log.append(entry(newRef(ref.partition, 'next'), 1, { usage: used({ tasks: 10 }) }));
      const exists = (await bodies(store, ref)).length > 0;
      outcomes.add(exists);
      await sweepLater();
      expect(await store.usage.sum(ref.partition, month, 1)).toMatchObject([{ tasks: exists ? 11 : 10 }]);
      expect(await store.audit.list(ref.partition, {}, { limit: 9 })).toEqual(exists ? effects.audit : []);
    }
    expect(outcomes.size).toBe(2);
  });

  test('never changes an agent without a record, and marks one whose change is in doubt', async () => {
    const outcomes: string[] = [];
    for (let survived = 0, crashed = true; crashed; survived++) {
      const partition = newPartition();
      const save = () => fragile.agents.replace(partition, agentRecord('a'), undefined, auditLine(1));
      ({ crashed } = await crashAfter(survived, save));
      const [record] = await store.audit.list(partition, {}, { limit: 9 });
      const mark = record ? (record.unconfirmed ? 'unconfirmed' : 'recorded') : 'no record';
      outcomes.push(`${(await store.agents.get(partition, 'a')) ? 'saved' : 'unsaved'}, ${mark}`);
    }
    expect(outcomes).toEqual(['unsaved, no record', 'unsaved, unconfirmed', 'saved, unconfirmed', 'saved, recorded']);
  });

  test('leaves a new task whole, with its work, or absent', async () => {
    const outcomes = new Set<boolean>();
    for (let survived = 0, crashed = true; crashed; survived++) {
      const ref = newRef();
      const run = await crashAfter(survived, () =>
        fragile.log.append(entry(ref, 1, { body: twoChunks, work: dueNow })),
      );
      crashed = run.crashed;
      const exists = (await bodies(store, ref))[0] === twoChunks;
      outcomes.add(exists);
      expect(run.result).toBe(exists || 'unavailable');
      expect(await claims(store, ref)).toBe(exists);
      await sweepLater();
      expect(await store.tasks.get(ref.partition, 'task')).toEqual(exists ? taskRecord('task') : undefined);
      expect(await store.log.append(entry(ref, 1))).toBe(!exists);
    }
    expect(outcomes.size).toBe(2);
  });

  test.each(['a reader', 'the next writer', 'the sweep'])('of a completion is made good by %s', async (healer) => {
    const outcomes = new Set<boolean>();
    for (let survived = 0, crashed = true; crashed; survived++) {
      const ref = newRef();
      await writeLog(store, ref, 2, { work: dueNow });
      const exchange = 'y'.repeat(40_000);
      const commit = entry(ref, 3, { record: completed, message: answer(ref, exchange), work: null, compacts: true });
      ({ crashed } = await crashAfter(survived, () => fragile.log.append(commit)));
      const stored = (await store.log.heads(ref.partition, ['task'])).get('task') === 3;
      outcomes.add(stored);
      if (healer === 'a reader') await store.log.read(ref, 0);
      else if (healer === 'the sweep') await sweepLater();
      else await store.log.append(entry(ref, stored ? 4 : 3));

      expect(await store.tasks.get(ref.partition, 'task')).toEqual(stored ? completed : taskRecord('task'));
      expect(await store.log.exchanges(ref.partition, 'chat', 5)).toEqual(stored ? [exchange] : []);
      expect(await claims(store, ref)).toBe(!stored);
      expect((await bodies(store, ref)).slice(0, 2)).toEqual(['entry 1', stored ? 'entry 3' : 'entry 2']);
    }
    expect(outcomes.size).toBe(2);
  });

  test('of a deletion leaves the task whole, or in the end nothing of it', async () => {
    for (let survived = 0, crashed = true; crashed; survived++) {
      const ref = newRef();
      await writeLog(store, ref, 1);
      await store.log.append(entry(ref, 2, { record: completed, message: answer(ref, 'y'.repeat(40_000)) }));
      ({ crashed } = await crashAfter(survived, () => fragile.tasks.delete(ref.partition, 'task')));
      expect(await bodies(store, ref)).toHaveLength(survived === 0 ? 2 : 0);
      await sweepLater();
      if (survived > 0) expect(await itemsOf(ref.partition)).toEqual([]);
    }
  });
});

describe('a slow writer', () => {
  test("does not undo a newer commit's row", async () => {
    const ref = newRef();
    const held = delay(isRowWrite);
    const slow = fragile.log.append(entry(ref, 1));
    await held.reached;
    await store.log.append(entry(ref, 2, { record: completed }));
    held.release();
    expect(await slow).toBe(true);
    expect(await store.tasks.get(ref.partition, 'task')).toEqual(completed);
  });

  test.each([false, true])('does not bring back a deleted task (id used again: %s)', async (reused) => {
    const ref = newRef();
    await writeLog(store, ref, 1);
    const held = delay(({ operation, input }) => operation === 'PutItem' && input.TableName !== 'a2a-gateway');
    const slow = fragile.log.append(entry(ref, 2, { record: completed, message: answer(ref, 'old') }));
    await held.reached;
    await store.tasks.delete(ref.partition, 'task');
    if (reused) await writeLog(store, ref, 1);
    held.release();
    await slow;
    expect(await store.tasks.get(ref.partition, 'task')).toEqual(reused ? taskRecord('task') : undefined);
    expect(await store.messages.list(ref.partition, {}, firstPage)).toEqual([]);
    if (!reused) expect(await itemsOf(ref.partition)).toEqual([]);
  });

  test("loses without touching the winner's chunks, and takes its own away", async () => {
    const ref = newRef();
    await writeLog(store, ref, 1);
    const held = delay(isWrite);
    const slow = fragile.log.append(entry(ref, 2, { body: twoChunks.toUpperCase() }));
    await held.reached;
    await store.log.append(entry(ref, 2, { body: twoChunks }));
    const before = await itemsOf(ref.partition);
    held.release();
    expect(await slow).toBe(false);
    expect((await bodies(store, ref, 1))[0] === twoChunks).toBe(true);
    expect(await itemsOf(ref.partition)).toEqual(before);
  });
});

test('a reader that compaction overtakes still gets a whole log', async () => {
  const ref = newRef();
  await writeLog(store, ref, 4);
  const held = delay(({ operation }) => operation === 'Query');
  const reading = bodies(fragile, ref);
  await held.reached;
  await store.log.append(entry(ref, 5, { compacts: true }));
  held.release();
  expect(await reading).toEqual(['entry 1', 'entry 5']);
  expect(await itemsOf(ref.partition)).toHaveLength(4);
});

test.each([false, true])('a commit whose answer is lost is not taken for a loss (overtaken: %s)', async (overtaken) => {
  const ref = newRef();
  await writeLog(store, ref, 1);
  proxy.intercept = async (call) => {
    const result = await call.forward();
    if (!isCommit(call)) return result;
    proxy.intercept = undefined;
    if (overtaken) await store.log.append(entry(ref, 3));
    return refusal('InternalServerError', 500);
  };
  expect(await retrying.log.append(entry(ref, 2)).catch(({ code }) => code)).toBe(overtaken ? 'unavailable' : true);
  expect((await bodies(store, ref)).slice(0, 2)).toEqual(['entry 1', 'entry 2']);
});

test.each(['ProvisionedThroughputExceededException', 'ThrottlingException', 'RequestLimitExceeded'])(
  '%s is tried again, and then reported as unavailable',
  async (name) => {
    let calls = 0;
    proxy.intercept = (call) => (++calls === 1 ? refusal(name) : call.forward());
    await retrying.ping();
    proxy.intercept = () => refusal(name);
    await expect(fragile.ping()).rejects.toMatchObject({ code: 'unavailable' });
  },
);

test('a refusal that will not pass is a fault, and names its cause', async () => {
  proxy.intercept = () => refusal('AccessDeniedException');
  const error = await fragile.ping().catch((thrown) => thrown);
  expect(error).not.toBeInstanceOf(DaemonError);
  expect(error.message).toContain('AccessDeniedException');
});

test.each([
  { thrown: new TypeError('x is not a function'), isOutage: false },
  { thrown: Object.assign(new TypeError('Invalid character'), { code: 'ERR_INVALID_CHAR' }), isOutage: false },
  { thrown: new Error('Unexpected state'), isOutage: false },
  { thrown: Object.assign(new Error('No route'), { code: 'EHOSTUNREACH' }), isOutage: true },
  { thrown: Object.assign(new Error('No answer'), { name: 'TimeoutError' }), isOutage: true },
])('"$thrown.message" inside the SDK is an outage: $isOutage', async ({ thrown, isOutage }) => {
  const requestHandler = { handle: () => Promise.reject(thrown) };
  const error = await openDynamoDbStore({ client: { ...client, requestHandler, maxAttempts: 1 } }).catch((e) => e);
  expect(DaemonError.is(error, 'unavailable')).toBe(isOutage);
  expect((error.cause ?? error).message).toContain(thrown.message);
});

test("a later release's unfinished write is left for it to finish", async () => {
  const ref = newRef();
  await writeLog(store, ref, 2);
  const Key = { partition_key: JSON.stringify([ref.partition, 'task', 'task']), item_id: 'head' };
  const head = async () => (await documents.get({ TableName: 'a2a-gateway', Key })).Item;
  const unfinished = { chores: ['later'], unsettled_key: 'all', unsettled_at: 0 };
  await documents.put({ TableName: 'a2a-gateway', Item: { ...(await head()), ...unfinished } });
  await sweepLater();
  await expect(store.log.append(entry(ref, 3))).rejects.toMatchObject({ code: 'unavailable' });
  await expect(store.tasks.delete(ref.partition, 'task')).rejects.toMatchObject({ code: 'unavailable' });
  expect(await head()).toMatchObject({ seq: 2, chores: ['later'], unsettled_key: 'all' });
  expect(await bodies(store, ref)).toEqual(['entry 1', 'entry 2']);
});

test("the store's time is DynamoDB's, not this machine's", async () => {
  const stated = 'Thu, 01 Jan 2026 00:00:07 GMT';
  proxy.intercept = async (call) => ({ ...(await call.forward()), headers: { date: stated } });
  expect((await fragile.now?.())?.toUTCString()).toBe(stated);
});

test('unprocessed keys and items are sent again', async () => {
  const partition = newPartition();
  for (const id of ['a', 'b', 'c']) await writeLog(store, newRef(partition, id), 3);
  proxy.intercept = async ({ operation, input, forward }) => {
    if (!operation.startsWith('Batch')) return forward();
    const isGet = operation === 'BatchGetItem';
    const asked = input.RequestItems['a2a-gateway'];
    const [first, ...rest] = isGet ? asked.Keys : asked;
    const wrap = (some) => ({ 'a2a-gateway': isGet ? { ...asked, Keys: some } : some });
    const { status, body } = await forward({ RequestItems: wrap([first]) });
    return {
      status,
      body: { ...body, [isGet ? 'UnprocessedKeys' : 'UnprocessedItems']: rest.length ? wrap(rest) : {} },
    };
  };
  expect((await fragile.log.heads(partition, ['a', 'b', 'c'])).size).toBe(3);
  for (const id of ['a', 'b', 'c']) await fragile.tasks.delete(partition, id);
  expect(await itemsOf(partition)).toEqual([]);
});

test('a stale index cannot lease a task twice, or hide history', async () => {
  const ref = newRef();
  await writeLog(store, ref, 1, { work: dueNow });
  const remembered = new Map();
  proxy.intercept = async ({ input: { IndexName }, forward }) => {
    if (!IndexName) return forward();
    if (!remembered.has(IndexName)) remembered.set(IndexName, await forward());
    return remembered.get(IndexName);
  };
  const lease = { owner: 'me', leaseMs: hour, limit: 100 };
  expect(await fragile.log.claimDue(lease)).toContainEqual(ref);
  expect(await fragile.log.claimDue(lease)).toEqual([]);

  const reads: Call['input'][] = [];
  proxy.intercept = (call) => {
    if (!isWrite(call)) reads.push(call.input.RequestItems?.['a2a-messages'] ?? call.input);
    return call.forward();
  };
  await fragile.log.append(entry(ref, 2, { message: answer(ref, 'said') }));
  await fragile.log.read(ref, 0);
  expect(await fragile.log.exchanges(ref.partition, 'chat', 5)).toEqual(['said']);
  expect(new Set(reads.map(({ ConsistentRead }) => ConsistentRead))).toEqual(new Set([true]));
});

test('replacing or deleting a large record frees its chunks', async () => {
  const partition = newPartition();
  for (const fill of ['a', 'b'])
    await store.agents.put(partition, agentRecord('a', { metadata: { large: fill + twoChunks } }));
  expect(await itemsOf(partition)).toHaveLength(3);
  await store.agents.delete(partition, 'a');
  expect(await itemsOf(partition)).toEqual([]);
});

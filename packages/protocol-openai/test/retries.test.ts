import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Store } from '../../a2a-daemon/src/index.ts';
import { ask, gate, openTestStore, refusalOf, startLink, startReplica, user } from './rig.ts';

let store: Store;
beforeAll(async () => {
  store = await openTestStore();
});
afterAll(() => store.close());

const retry = { headers: { 'X-Stainless-Retry-Count': '1' } };

describe('a retry', () => {
  it('after a reset joins its task, on another replica', async () => {
    const first = await startReplica(store);
    const { handler, part } = first;
    const second = await startReplica(store, { handler, part });
    const link = await startLink(first.url);
    const held = gate();
    const client = await first.clientOf({}, { baseURL: first.baseURL.replace(first.url, link.url) });
    const reply = ask(client, handler.script('Paid', held, ' once.'));
    await expect.poll(() => handler.turns).toHaveLength(1);
    link.target = second.url;
    link.reset();
    await expect.poll(() => link.connections).toBe(2);
    held.release();
    expect(await reply).toBe('Paid once.');
    expect(handler.turns).toHaveLength(1);
    expect((await first.tasks.list()).total).toBe(1);
  });

  it('joins the latest of equal requests, each of which has its own run', async () => {
    const { client, clientOf, handler } = await startReplica(store);
    const idOf = async (options = {}, by = client) =>
      (await by.chat.completions.create({ model: 'buyer', messages: [user('Again')] }, options)).id;
    for (let count = 1; count <= 9; count++) {
      const id = await idOf();
      expect(await idOf(retry)).toBe(id);
      expect(handler.turns).toHaveLength(count);
    }
    expect(new Set(await Promise.all(Array.from({ length: 8 }, () => idOf()))).size).toBe(8);
    await idOf(retry, await clientOf({ subject: 'bob' }));
    expect(handler.turns).toHaveLength(9 + 8 + 1);
  });

  it('starts one task when the first attempt never arrived', async () => {
    const { client, handler } = await startReplica(store);
    expect(await Promise.all([ask(client, 'Hi', retry), ask(client, 'Hi', retry)])).toEqual(['Echo: Hi', 'Echo: Hi']);
    expect(handler.turns).toHaveLength(1);
  });

  it('finds its task across the hour, but not one that ended long ago', async () => {
    const hour = Math.ceil(Date.now() / 3_600_000) * 3_600_000;
    vi.useFakeTimers({ toFake: ['Date'], now: hour - 60_000 });
    onTestFinished(() => void vi.useRealTimers());
    const { clientOf, handler } = await startReplica({ ...store, now: undefined });
    await ask(await clientOf(), 'Hi');
    vi.setSystemTime(hour + 13 * 60_000);
    await ask(await clientOf(), 'Hi', retry);
    expect(handler.turns).toHaveLength(1);
    vi.setSystemTime(hour + 15 * 60_000);
    await ask(await clientOf(), 'Hi', retry);
    expect(handler.turns).toHaveLength(2);
  });

  it('is exact with an Idempotency-Key', async () => {
    const { client, clientOf, handler } = await startReplica(store);
    const keyed = (key: string) => ({ headers: { 'Idempotency-Key': key } });
    for (const key of ['one', 'one', 'two']) expect(await ask(client, 'Hi', keyed(key))).toBe('Echo: Hi');
    expect(handler.turns).toHaveLength(2);
    expect(await refusalOf(ask(client, 'Other', keyed('one')))).toMatchObject({
      status: 409,
      code: 'idempotency_key_reused',
    });
    expect(await ask(await clientOf({ subject: 'bob' }), 'Other', keyed('one'))).toBe('Echo: Other');
  });
});

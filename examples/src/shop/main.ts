// Runs the shop in server.ts, and kills it with three refunds under way. Set DATABASE_URL to an empty database.
import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { PendingApproval, TaskView } from '@a2a-gateway/a2a-daemon';
import express from 'express';

const { DATABASE_URL } = process.env;
if (!DATABASE_URL) throw new Error('Set DATABASE_URL to an empty PostgreSQL database.');

// The payment provider. It hangs on the first call for two orders: just before one's refund, and just after the other's.
const refunds: string[] = [];
const countOf = (order: unknown): number => refunds.filter((paid) => paid === String(order)).length;
const hangs = new Map(Object.entries({ 5: 'before', 6: 'after' }));
const provider = express()
  .all('/orders/:order/refunds', ({ method, params: { order } }, response) => {
    const hang = hangs.get(order);
    hangs.delete(order);
    if (method === 'POST' && hang !== 'before') refunds.push(order);
    if (!hang) response.json({ refunds: countOf(order) });
  })
  .listen(0, '127.0.0.1');
await once(provider, 'listening');

const password = randomUUID();
const PAYMENTS_URL = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;

async function startShop() {
  const child = spawn(process.execPath, [...process.execArgv, join(import.meta.dirname, 'server.ts')], {
    env: { DATABASE_URL, PAYMENTS_URL, SHOP_PASSWORD: password },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const kill = (): Promise<unknown> | false => child.kill('SIGKILL') && exited;
  process.once('exit', kill);
  for await (const line of child.stdout) return { url: String(line).trim(), kill };
  throw new Error('The shop did not start.');
}

function call(path: string, body?: object, cookie = ''): Promise<Response> {
  const headers = { cookie, 'content-type': 'application/json' };
  return fetch(shop.url + path, { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) });
}

async function signIn(name: string) {
  const cookie = (await call('/sign-in', { name, password })).headers.getSetCookie()[0]?.split(';')[0];
  return async <T = TaskView>(path: string, body?: object) => (await (await call(path, body, cookie)).json()) as T;
}

async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + 30_000; !(await condition()); await sleep(50)) {
    if (Date.now() > deadline) throw new Error(`Gave up waiting for ${condition}`);
  }
}

let shop = await startShop();
const [ada, bob, sam] = await Promise.all([signIn('ada'), signIn('bob'), signIn('sam')]);

async function ask(text: string, customer = ada): Promise<TaskView> {
  const { id } = await customer('/support', { text });
  return customer(`/support/${id}`);
}

async function decide({ id }: TaskView, approved: boolean): Promise<void> {
  const { approvals } = await sam<{ approvals: PendingApproval[] }>('/approvals');
  const approval = approvals.find(({ taskId }) => taskId === id);
  console.log(`  sam ${approved ? 'approves' : 'denies'} ${approval?.action} for ${approval?.caller}.`);
  await sam(`/support/${id}/decision`, { id: approval?.id, approved });
}

async function show({ id }: TaskView, customer = ada): Promise<void> {
  const { status, answer } = await customer(`/support/${id}`);
  console.log(`  ${status} ${answer}`.trimEnd());
}

console.log('Two refunds in one message:');
const two = await ask('Refund orders 1 and 2');
const own = await ada<{ code?: string }>(`/support/${two.id}/decision`, { id: two.pause?.id, approved: true });
console.log(`  ada approves her own: ${own.code}.`);
await decide(two, true);
await ada(`/support/${two.id}`);
await decide(two, false);
await show(two);

console.log("Another customer's order:");
const foreign = await ask('Refund order 3', bob);
await decide(foreign, true);
await show(foreign, bob);

console.log('Killed at the pause (4), just before the refund (5) and just after it (6):');
const [paused, before, after] = await Promise.all([ask('Refund 4'), ask('Refund 5'), ask('Refund 6')]);
await decide(before, true);
await decide(after, true);
await until(() => hangs.size === 0);
await shop.kill();
shop = await startShop();
await decide(paused, true);
for (const task of [paused, before, after]) await show(task);

console.log('Asked again:');
const again = await ask('Refund 6');
await decide(again, true);
await show(again);

const readOrders = () => ada<{ id: number; state: string }[]>('/orders');
await until(async () => (await readOrders()).filter(({ state }) => state !== 'paid').length >= 4);
for (const { id, state } of await readOrders()) console.log(`Order ${id}: ${state}, refunds: ${countOf(id)}`);

await shop.kill();
provider.close().closeAllConnections();

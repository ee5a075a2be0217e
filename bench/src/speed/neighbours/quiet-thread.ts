// The quiet tenant. It has a thread of its own, so that the loud one's work in this process does not delay it.
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import type { Target } from '../../client/a2a-client.ts';
import { Load } from '../rig/load.ts';
import { eventLoopMs } from '../rig/usage.ts';
import { clock } from '../script.ts';

export interface QuietOrders {
  target: Target;
  databaseUrl: string;
  pid: number;
}

export interface QuietResult {
  /** When each send began, how long it took, and how much of that the gateway's event loop was working. */
  sends: { at: number; ms: number; busyMs: number }[];
  failures: string[];
  /** The least time that the lease of its open task had left. Under zero, another replica could have taken it. */
  leaseLeftMs: number;
}

const sendEveryMs = 100;
const leaseLeft = `select extract(epoch from min(due_at) - now()) * 1000 as ms from a2a_work
  where partition_key = 'a2a#quiet' and owner is not null`;

const { target, databaseUrl, pid } = workerData as QuietOrders;
const load = new Load();
const result: QuietResult = { sends: [], failures: [], leaseLeftMs: Number.POSITIVE_INFINITY };
let isOver = false;

async function send(): Promise<void> {
  const [at, busy] = [clock(), eventLoopMs(pid)];
  await load.send(target, load.script({ tokens: 5, everyMs: 0 })).catch((error: Error) => {
    result.failures.push(error.message);
  });
  result.sends.push({ at, ms: clock() - at, busyMs: eventLoopMs(pid) - busy || 0 });
}

/** A send does not wait for the one before it, or a stall would hide the sends that it delays. */
async function keepSending(): Promise<void> {
  const sends = [];
  for (; !isOver; await sleep(sendEveryMs)) sends.push(send());
  await Promise.all(sends);
}

async function watchLease(): Promise<void> {
  for (; !isOver; await sleep(500)) {
    const [row] = await runSql(databaseUrl, leaseLeft);
    if (row?.ms) result.leaseLeftMs = Math.min(result.leaseLeftMs, Number(row.ms));
  }
}

const held = load.params(load.script({ tokens: 2, everyMs: 0, held: true }));
await load.client.call(target, 'SendMessage', { ...held, configuration: { returnImmediately: true } });
for (let warmUp = 0; warmUp < 20; warmUp++) await send();
parentPort?.once('message', () => (isOver = true)).postMessage('ready');
await Promise.all([keepSending(), watchLease()]);
parentPort?.postMessage(result);

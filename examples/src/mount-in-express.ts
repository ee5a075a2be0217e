// The daemon under /ai in an Express app that has its own sign-in and its own database. Set DATABASE_URL to run it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createDaemon, openPostgresStore } from '@a2a-gateway/a2a-daemon';
import { createRouter, type Principal } from '@a2a-gateway/gateway-core';
import { SendMessageRequest } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import express from 'express';
import postgres from 'postgres';
import converter from './converter-handler.ts';

const url = process.env.DATABASE_URL;
if (!url) throw new Error('Set DATABASE_URL to a PostgreSQL database that this example may create tables in.');

// The app as it was: it keeps sessions in its database.
const sql = postgres(url, { onnotice: () => {} });
await sql`create table if not exists example_sessions (id text primary key, username text not null, team text not null)`;
const app = express().use(express.json());

// What it adds: the daemon keeps its a2a_* tables in the same database, and each team is a partition.
const store = await openPostgresStore({ url });
const router = createRouter({
  modules: [createDaemon({ store, handlers: [converter], defaultAgentId: 'converter' })],
  async authenticate({ headers }): Promise<Principal | undefined> {
    const [session] = await sql`select * from example_sessions where id = ${String(headers['x-session'])}`;
    return session && { subject: session.username, role: 'caller', partitions: [`shop#${session.team}`] };
  },
});
app.use('/ai', router);

const server = app.listen(0, '127.0.0.1');
await once(server, 'listening');
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

// A signed-in user calls her team's agent with a stock A2A client, and is refused another team's.
const session = randomUUID();
await sql`insert into example_sessions values (${session}, 'alice', 'blue')`;
const headers = { 'x-session': session };
const client = await new ClientFactory().createFromUrl(`${origin}/ai/shop/blue/agents/converter/`);
const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text: '42 km' }] };
const task = await client.sendMessage(SendMessageRequest.fromJSON({ message }), { serviceParameters: headers });
console.log('artifacts' in task && task.artifacts[0]?.parts[0]?.content?.value);
console.log('Another team:', (await fetch(`${origin}/ai/shop/red/agents`, { headers })).status);

await router.close();
await Promise.all([server[Symbol.asyncDispose](), store.close(), sql.end()]);

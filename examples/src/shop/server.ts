// A shop with a support agent in its own Express app. A customer asks for a refund, and a clerk approves it.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createDaemon, DaemonError, openPostgresStore, type Tasks } from '@a2a-gateway/a2a-daemon';
import { createRouter } from '@a2a-gateway/gateway-core';
import { ToolLoopAgent, tool } from 'ai';
import express, { type Request, type RequestHandler } from 'express';
import postgres from 'postgres';
import { z } from 'zod';
import { aiSdkHandler } from './ai-sdk-handler.ts';
import { openOrders } from './orders.ts';
import { model } from './scripted-model.ts';
import { openSessions, partition } from './sign-in.ts';

const env = z.object({ DATABASE_URL: z.string(), PAYMENTS_URL: z.url(), SHOP_PASSWORD: z.string() }).parse(process.env);
const sql = postgres(env.DATABASE_URL, { onnotice: () => {} });
const orders = await openOrders(sql, env.PAYMENTS_URL);
const { signIn, authenticate } = await openSessions(sql, env.SHOP_PASSWORD);

const support = aiSdkHandler('support', ({ caller, taskId }) => {
  if (!caller || !taskId) throw new Error('The gateway sets both.');
  const refund = tool({
    description: "Refunds one of the customer's orders.",
    inputSchema: z.object({ order: z.int32() }),
    // The model chooses the order, but never the customer.
    execute: ({ order }, { toolCallId }) => orders.refund(order, caller.subject, taskId, toolCallId),
  });
  return new ToolLoopAgent({ model, tools: { refund }, toolApproval: { refund: 'user-approval' } });
});

const daemon = createDaemon({
  store: await openPostgresStore({ url: env.DATABASE_URL }),
  handlers: [support],
  agents: [{ id: 'support', metadata: { separate_approver: true } }],
  defaultAgentId: 'support',
  surfaces: ['a2a', 'cards'],
  hooks: { onTaskFinished: (task, { signal }) => orders.settle(task.id, signal) },
  // Shorter than the default, so that the demonstration soon gets past its crash.
  timing: { leaseMs: 3000 },
});

/** A route for someone who has signed in. The gateway decides what their role may do with tasks. */
function route(act: (tasks: Tasks, request: Request<{ id: string }>, name: string) => unknown) {
  return (async (request, response) => {
    const principal = await authenticate(request);
    if (!principal) return void response.sendStatus(401);
    try {
      response.json(await act(daemon.tasks({ partition, principal }), request, principal.subject));
    } catch (error) {
      if (!DaemonError.is(error)) throw error;
      response.status(error.code === 'unavailable' ? 503 : 400).json({ code: error.code, message: error.message });
    }
  }) satisfies RequestHandler<{ id: string }>;
}

const listOrders = route((_tasks, _request, name) => orders.of(name));
const ask = route((tasks, { body }) => tasks.send({ text: body?.text }));
const wait = route((tasks, { params }) => tasks.wait(params.id));
const inbox = route((tasks) => tasks.approvals());
const decide = route((tasks, { params, body }) => tasks.decide(params.id, body?.id, { approved: body?.approved }));

const app = express().use(express.json());
app.post('/sign-in', signIn);
app.get('/orders', listOrders);
app.post('/support', ask);
app.get('/support/:id', wait);
app.post('/support/:id/decision', decide);
app.get('/approvals', inbox);
// The same tasks for any A2A client, at /ai/shop/main/agents/support/.
app.use('/ai', createRouter({ modules: [daemon], authenticate }));

const server = app.listen(0, '127.0.0.1');
await once(server, 'listening');
console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);

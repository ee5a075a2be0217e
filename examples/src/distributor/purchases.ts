// The distributor's purchasing agent, under approval rules: small orders pass, and large ones need two managers.
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createDaemon, type Daemon, openEmbeddedStore } from '@a2a-gateway/a2a-daemon';
import { defineHandler, type Json } from '@a2a-gateway/handler';

const buyer = defineHandler({
  name: 'buyer',
  accepts: ['application/json'],
  async *askModel() {
    yield { type: 'text', text: 'Ordered.' };
  },
});
const rules = JSON.parse(`[
  { "when": "data.amount >= 10000", "then": "ask", "approvers": 2 },
  { "when": "data.amount < 500", "then": "allow" }
]`);

const directory = await mkdtemp(join(tmpdir(), 'purchases-'));
async function start(): Promise<{ daemon: Daemon; stop(): Promise<void> }> {
  const store = await openEmbeddedStore({ directory });
  const daemon = createDaemon({
    store,
    handlers: [buyer],
    agents: [{ id: 'buyer', metadata: { approval_rules: rules } }],
  });
  return { daemon, stop: () => daemon.close().then(() => store.close()) };
}
let service = await start();

// Sam is an operator, and so could approve anyone else's order.
const as = (subject: string): ReturnType<Daemon['tasks']> =>
  service.daemon.tasks({
    partition: 'sales#acme',
    principal: { subject, role: 'operator', partitions: ['sales#acme'] },
  });

async function describe(id: string): Promise<string> {
  const { pause, answer } = await as('sam').wait(id);
  return pause?.kind === 'approval' ? `Has ${pause.approvedBy?.length ?? 0} of ${pause.approvers} approvals.` : answer;
}

async function order(data: Json): Promise<string> {
  const { id } = await as('sam').send({ agentId: 'buyer', parts: [{ type: 'data', data }] });
  console.log(`${JSON.stringify(data)}: ${await describe(id)}`);
  return id;
}

async function approve(subject: string, id: string): Promise<void> {
  const { pause } = await as(subject).get(id);
  const outcome = await as(subject)
    .decide(id, String(pause?.id), { approved: true })
    .then(
      () => describe(id),
      (refusal: Error) => refusal.message,
    );
  console.log(`  ${subject}: ${outcome}`);
}

await order({ amount: 12 });
await approve('maria', await order({ amount: 700 }));
const large = await order({ amount: 50_000 });
await approve('sam', large);
await approve('maria', large);
await service.stop();
service = await start();
console.log('  The service restarts.');
await approve('maria', large);
await approve('omar', large);
await order({ amount: '12' });
await order({});

await service.stop();
await rm(directory, { recursive: true });

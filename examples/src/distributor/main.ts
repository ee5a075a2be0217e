// A distributor's three agents on one gateway. A purchase needs a person's approval, two agents away from that person.
import { randomUUID } from 'node:crypto';
import { createDaemon, openEmbeddedStore } from '@a2a-gateway/a2a-daemon';
import { createGateway, createLocalProvider, signToken } from '@a2a-gateway/gateway-core';
import { SendMessageRequest, type Task } from '@a2a-js/sdk';
import { ClientFactory } from '@a2a-js/sdk/client';
import { catalogue, createInventory } from './back-office.ts';
import { createQuoting } from './quoting.ts';

const secret = randomUUID();
const tokenFor = (subject: string, agents: string[]): Promise<string> =>
  signToken({ subject, agents, partitions: ['sales#acme'] }, { secret });
const agentUrl = (id: string): string => `${url}/sales/acme/agents/${id}/`;

const stock = new Map([['P-100', 3]]);
const quoting = createQuoting({ agentUrl, token: await tokenFor('quoting-agent', ['catalogue', 'inventory']) });
const handlers = [quoting, catalogue, createInventory(stock)];
const agents = handlers.map(({ name }) => ({ id: name, metadata: { agent_type: name } }));

const store = await openEmbeddedStore();
const daemon = createDaemon({ store, handlers, agents, defaultAgentId: 'quoting' });
const gateway = createGateway({ modules: [daemon], ...(await createLocalProvider({ secret })) });
const { url } = await gateway.listen({ host: '127.0.0.1', port: 0 });

// The salesperson may call only the quoting agent.
const client = await new ClientFactory().createFromUrl(agentUrl('quoting'));
const serviceParameters = { authorization: `Bearer ${await tokenFor('sam', ['quoting'])}` };

async function send(part: object, taskId?: string): Promise<Task> {
  const message = { messageId: randomUUID(), role: 'ROLE_USER', parts: [part], taskId };
  return (await client.sendMessage(SendMessageRequest.fromJSON({ message }), { serviceParameters })) as Task;
}

for (const approved of [false, true]) {
  const paused = await send({ text: 'Quote 5 pumps' });
  const data = paused.status?.message?.parts.find(({ content }) => content?.$case === 'data');
  const { approval } = data?.content?.value ?? {};
  console.log(`${approval.description} ${approval.action}? ${approved ? 'Yes.' : 'No.'}`);

  const { artifacts } = await send({ data: { approval: { id: approval.id, approved } } }, paused.id);
  for (const { parts } of artifacts) console.log(' ', parts[0]?.content?.value);
  console.log('  In stock:', stock.get('P-100'));
}

await gateway.close();
await store.close();

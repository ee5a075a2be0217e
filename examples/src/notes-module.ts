// gateway-core serving a module that has nothing to do with A2A: each tenant's list of notes.
import { randomUUID } from 'node:crypto';
import {
  createGateway,
  createLocalProvider,
  type GatewayModule,
  HttpError,
  signToken,
} from '@a2a-gateway/gateway-core';
import { z } from 'zod';

const notes = new Map<string | undefined, string[]>();
const path = '/{endpoint_id}/{part_id}/notes';

const notesModule: GatewayModule = {
  name: 'notes',
  routes: [
    { path, methods: ['GET'], entryPoint: 'list' },
    { path, methods: ['POST'], entryPoint: 'add' },
  ],
  entryPoints: {
    list(_request, response, { partition }) {
      response.json(notes.get(partition) ?? []);
    },
    async add(_request, response, { partition, principal, readJson }) {
      const note = z.object({ text: z.string() }).safeParse(await readJson()).data;
      if (!note) throw new HttpError(400, 'Send {"text": "…"}.');
      notes.set(partition, [...(notes.get(partition) ?? []), `${principal?.subject}: ${note.text}`]);
      response.status(201).end();
    },
  },
};

const secret = randomUUID();
const gateway = createGateway({
  modules: [notesModule],
  rateLimit: { limit: 100 },
  ...(await createLocalProvider({ secret })),
});
const { url } = await gateway.listen({ host: '127.0.0.1', port: 0 });

const token = await signToken({ subject: 'alice', partitions: ['office#acme'] }, { secret });
const headers = { authorization: `Bearer ${token}` };
await fetch(`${url}/office/acme/notes`, { method: 'POST', headers, body: JSON.stringify({ text: 'Order paper' }) });
console.log(await (await fetch(`${url}/office/acme/notes`, { headers })).text());
console.log('Another tenant:', (await fetch(`${url}/office/globex/notes`, { headers })).status);
console.log('No token:', (await fetch(`${url}/office/acme/notes`)).status);

await gateway.close();

// The floor: Hermes' events relayed as A2A frames, one write per token, with no auth, validation, log or storage.
import { randomUUID } from 'node:crypto';
import { Agent, createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';

const { hostname, port } = new URL(process.argv[2] as string);
const agent = new Agent({ keepAlive: true });

function readJson<T>(stream: IncomingMessage): Promise<T> {
  return new Promise((resolve, reject) => {
    let text = '';
    stream.setEncoding('utf8').on('data', (more: string) => {
      text += more;
    });
    stream.on('end', () => resolve(JSON.parse(text))).on('error', reject);
  });
}

function callHermes(path: string, body?: object): Promise<IncomingMessage> {
  return new Promise((resolve, reject) => {
    request({ hostname, port, path, agent, method: body ? 'POST' : 'GET' }, resolve)
      .on('error', reject)
      .end(JSON.stringify(body));
  });
}

async function run(input: string, onToken: (text: string) => void): Promise<void> {
  const { run_id } = await readJson<{ run_id: string }>(await callHermes('/v1/runs', { input }));
  const events = await callHermes(`/v1/runs/${run_id}/events`);
  let unread = '';
  events.setEncoding('utf8').on('data', (more: string) => {
    const frames = (unread + more).split('\n\n');
    unread = frames.pop() as string;
    for (const frame of frames) {
      if (!frame.startsWith('data: ')) continue;
      const { event, delta } = JSON.parse(frame.slice(6));
      if (event === 'message.delta') onToken(delta);
    }
  });
  await new Promise((resolve, reject) => events.on('end', resolve).on('error', reject));
}

interface Call {
  id: unknown;
  method: string;
  params: { message: { parts: [{ text: string }] } };
}

async function relay({ id, method, params }: Call, response: ServerResponse): Promise<void> {
  const [taskId, contextId] = [randomUUID(), randomUUID()];
  const reply = (result: object): string => JSON.stringify({ jsonrpc: '2.0', id, result });
  const status = (state: string): object => ({ state: `TASK_STATE_${state}`, timestamp: new Date().toISOString() });
  const artifact = (text: string): object => ({ artifactId: 'answer', parts: [{ text }] });
  const input = params.message.parts[0].text;

  if (method === 'SendMessage') {
    let answer = '';
    await run(input, (text) => {
      answer += text;
    });
    const task = { id: taskId, contextId, status: status('COMPLETED'), artifacts: [artifact(answer)] };
    response.writeHead(200, { 'content-type': 'application/json' }).end(reply({ task }));
    return;
  }
  const send = (result: object): boolean => response.write(`data: ${reply(result)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  send({ task: { id: taskId, contextId, status: status('WORKING') } });
  let append = false;
  await run(input, (text) => {
    send({ artifactUpdate: { taskId, contextId, artifact: artifact(text), append } });
    append = true;
  });
  send({ statusUpdate: { taskId, contextId, status: status('COMPLETED') } });
  response.end();
}

/** Only the peer asks for it. */
function card(): object {
  return {
    name: 'floor',
    description: 'A plain relay.',
    version: '1',
    supportedInterfaces: [{ url: address(), protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
    capabilities: { streaming: true },
    defaultInputModes: ['text/plain'],
    defaultOutputModes: ['text/plain'],
    skills: [],
  };
}

const server = createServer({ keepAliveTimeout: 75_000 }, async (incoming, response) => {
  if (incoming.method === 'POST') await relay(await readJson(incoming), response);
  else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(card()));
});
const address = (): string => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => console.log(`Listening on ${address()}`));

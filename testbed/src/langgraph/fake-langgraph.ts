import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import express, { type Request, type Response } from 'express';
import { FakeRun, type FakeThread, type RunRequest } from './fake-run.ts';
import { createGraphModel, type LangGraphServer } from './test-graph.ts';

const assistant = { assistant_id: 'fe096781-5601-53d2-b2f6-0d3403f7e9ca', graph_id: 'agent' };

export interface FakeLangGraph extends LangGraphServer {
  /** Breaks every open connection, as a proxy's restart would. */
  dropConnections(): void;
}

/** Serves the test graph as the LangGraph JS dev server 1.7.0 does. One suite runs against both. */
export async function startFakeLangGraph(): Promise<FakeLangGraph> {
  const apiKey = randomBytes(16).toString('hex');
  const { reply, release } = createGraphModel();
  const threads = new Map<string, FakeThread>();
  const allRuns = (): FakeRun[] => [...threads.values()].flatMap((thread) => thread.runs);
  const refuse = (response: Response, status: number, text: string): void => {
    response.status(status).type('text').send(text);
  };

  const app = express().use(express.json());
  app.use((request, response, next) =>
    request.get('x-api-key') === apiKey ? next() : refuse(response, 401, 'Unauthorized'),
  );
  app.post('/assistants/search', ({ body }, response) => response.json(body.graph_id === 'agent' ? [assistant] : []));
  app.get(`/assistants/${assistant.assistant_id}`, (_request, response) => response.json(assistant));

  app.post('/threads/:thread/runs', ({ params, body }, response) => {
    const request = body as RunRequest;
    if (!/^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/.test(params.thread)) return refuse(response, 400, 'Invalid uuid');
    if (!Object.values(assistant).includes(request.assistant_id)) return refuse(response, 404, 'No assistant found');
    if (!threads.has(params.thread) && request.if_not_exists !== 'create') return refuse(response, 500, 'No thread');
    const thread = threads.get(params.thread) ?? { messages: [], runs: [], finished: Promise.resolve() };
    threads.set(params.thread, thread);
    return response.json(new FakeRun(thread, request, reply));
  });
  app.get('/threads/:thread/:view', ({ params }, response) => {
    const thread = threads.get(params.thread);
    if (!thread) return refuse(response, 404, 'Thread not found');
    if (params.view === 'runs') return response.json(thread.runs);
    const tasks = thread.waiting ? [{ interrupts: thread.waiting }] : [];
    return response.json({
      values: { messages: thread.messages },
      tasks,
      metadata: { run_id: thread.runs.at(-1)?.id },
    });
  });
  app.all('/threads/:thread/runs/:run{/:action}', (request, response) => {
    const run = threads.get(request.params.thread)?.runs.find(({ id }) => id === request.params.run);
    if (!run) return refuse(response, 404, 'Run not found');
    if (request.params.action === 'stream') return stream(run, request, response).catch(() => response.destroy());
    if (request.params.action !== 'cancel') return response.json(run);
    run.cancel();
    return response.status(202).end();
  });

  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    apiKey,
    release,
    endlessRuns: () =>
      allRuns().filter((run) => run.active && run.request.input?.messages.at(-1)?.content === 'endless').length,
    dropConnections: () => server.closeAllConnections(),
    async restart() {
      for (const run of allRuns()) run.log = [];
    },
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function stream(run: FakeRun, request: Request, response: Response): Promise<void> {
  const gone = new AbortController();
  response.on('close', () => gone.abort()).writeHead(200, { 'content-type': 'text/event-stream' });
  const lastEventId = run.request.stream_resumable ? request.get('last-event-id') : undefined;
  let next = lastEventId === undefined ? run.log.length : Number(lastEventId) + 1;
  for (;;) {
    for (const { event, data } of run.log.slice(next)) {
      response.write(`event: ${event}\ndata: ${JSON.stringify(data)}\nid: ${next++}\n\n`);
    }
    if (!run.active) break;
    await run.changed(gone.signal);
  }
  response.end(`event: end\ndata: ${JSON.stringify({ run_id: run.id, status: run.status })}\n\n`);
}

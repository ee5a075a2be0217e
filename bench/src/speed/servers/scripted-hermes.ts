// Hermes' runs API, doing only what each prompt's script says, so that it takes little of the machine.
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { answerOf, clock, type Script, tokenLength } from '../script.ts';

interface Run {
  id: string;
  script: Script;
  /** Writes the rest of a held run. */
  release?: () => void;
  isReleased?: boolean;
  isStopped?: boolean;
}

const runs = new Map<string, Run>();
let slots = Number.POSITIVE_INFINITY;
/** When each token of a paced run was written, by script id. */
let sentAt: Record<number, number[]> = {};

function ending({ script, isStopped }: Run): object {
  const usage = { input_tokens: 11, output_tokens: script.tokens, total_tokens: 11 + script.tokens };
  return isStopped ? {} : { output: answerOf(script), usage };
}

function play(run: Run, response: ServerResponse): void {
  const { id, tokens, everyMs, held, tools = 0 } = run.script;
  const answer = answerOf(run.script);
  const frame = (event: string, fields: object): string =>
    `data: ${JSON.stringify({ event, run_id: run.id, timestamp: Date.now() / 1000, ...fields })}\n\n`;
  const times: number[] = [];
  if (everyMs > 0) sentAt[id] = times;
  const start = clock();
  let sent = 0;

  function next(): void {
    while (sent < tokens && !run.isStopped) {
      const delta = answer.slice(sent * tokenLength, ++sent * tokenLength);
      if (everyMs > 0) times.push(clock());
      response.write(frame('message.delta', { delta }));
      if (held && !run.isReleased) {
        run.release = next;
        return;
      }
      if (everyMs > 0 && sent < tokens)
        return void setTimeout(next, Math.max(1, Math.round(start + sent * everyMs - clock())));
    }
    response.end(`${frame(run.isStopped ? 'run.cancelled' : 'run.completed', ending(run))}: stream closed\n\n`);
    // A run whose reader died is still asked for by whoever takes its task over.
    if (!response.destroyed) runs.delete(run.id);
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (let event = 0; event < tools; event++) {
    response.write(frame(event % 2 === 0 ? 'tool.started' : 'tool.completed', { tool: 'search', preview: 'chairs' }));
  }
  next();
}

function release(run: Run): void {
  if (run.isReleased) return;
  run.isReleased = true;
  run.release?.();
}

const server = createServer({ keepAliveTimeout: 75_000 }, async (request, response) => {
  const reply = (status: number, body: unknown): void =>
    void response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  if (request.url === '/v1/runs') {
    const { input } = (await json(request)) as { input: string };
    if (runs.size >= slots) return reply(429, { error: { message: 'Too many concurrent runs' } });
    const script: Script = JSON.parse(input.split('\n', 1)[0] as string);
    const id = `run_${script.id.toString(16).padStart(32, '0')}`;
    runs.set(id, { id, script });
    return reply(202, { run_id: id, status: 'started' });
  }
  if (request.url === '/bench/sent') {
    reply(200, sentAt);
    sentAt = {};
    return;
  }
  if (request.url?.startsWith('/bench/slots/')) {
    slots = Number(request.url.split('/').at(-1));
    return reply(200, {});
  }
  if (request.url === '/bench/release') {
    for (const run of runs.values()) release(run);
    return reply(200, {});
  }
  const [, , , id = '', action] = (request.url ?? '').split('/');
  const run = runs.get(id);
  if (!run) return reply(404, { error: { message: 'Run not found', code: 'run_not_found' } });
  if (action === 'events') return play(run, response);
  if (action === 'stop') {
    run.isStopped = true;
    release(run);
    return reply(200, { run_id: id, status: 'stopping' });
  }
  if (!run.isReleased) return reply(200, { run_id: id, status: 'running' });
  reply(200, { run_id: id, status: run.isStopped ? 'cancelled' : 'completed', ...ending(run) });
});

server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }, () => {
  console.log(`Listening on http://127.0.0.1:${(server.address() as AddressInfo).port}`);
});

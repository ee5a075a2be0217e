// A handler that the gateway loads, for what Hermes cannot do: artifacts, questions and answers of many megabytes.
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import type { AgentHandler } from '@a2a-gateway/handler';
import { z } from 'zod';
import { prose } from '../script.ts';

/** What a prompt asks the handler to do, in this order. */
export interface Play {
  /** Answers with the bytes that the gateway's process has in use. It needs `--expose-gc`. */
  weighsHeap?: boolean;
  tools?: number;
  artifacts?: number;
  /** Pieces of text, and the length of each. */
  pieces?: number;
  length?: number;
  /** Between pieces. */
  everyMs?: number;
  holdMs?: number;
  asks?: boolean;
}

/** A backend's events reach the gateway a socket's buffer at a time, with other work in between. */
const eventsPerRead = 500;
const text = prose(100_000);

async function liveBytes(): Promise<number> {
  // The second takes what the first one's finalizers let go.
  for (let pass = 0; pass < 2; pass++) await (gc as NodeJS.GCFunction)({ type: 'major', execution: 'async' });
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
}

const handler: AgentHandler = {
  name: 'scripted',
  config: { schema: z.object({}) },
  accepts: ['text/plain'],
  async *askModel({ parts: [part], signal }) {
    const play: Play = JSON.parse(part?.type === 'text' ? (part.text.split('\n', 1)[0] as string) : '{}');
    const { tools = 0, artifacts = 0, pieces = 0, length = 5, everyMs, holdMs, asks } = play;
    if (play.weighsHeap) yield { type: 'text', text: String(await liveBytes()) };
    for (let index = 0; index < tools; index++) {
      if (index % eventsPerRead === 0) await nextTurn();
      yield { type: 'progress', progress: { kind: 'tool', tool: 'search', status: 'started' } };
    }
    for (let index = 0; index < artifacts; index++) {
      if (index % eventsPerRead === 0) await nextTurn();
      yield { type: 'artifact', artifact: { id: `row-${index}`, parts: [{ type: 'text', text: `Row ${index}` }] } };
    }
    for (let index = 0; index < pieces; index++) {
      if (everyMs) await sleep(everyMs, undefined, { signal });
      else if (length > 1000 || index % eventsPerRead === 0) await nextTurn();
      // A copy, as text from a socket would be.
      yield { type: 'text', text: Buffer.from(text.slice(0, length)).toString() };
    }
    if (holdMs) await sleep(holdMs, undefined, { signal });
    if (asks)
      yield { type: 'pause', pause: { kind: 'question', id: 'more', parts: [{ type: 'text', text: 'More?' }] } };
  },
};

export default handler;

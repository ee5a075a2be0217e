import { setTimeout as sleep } from 'node:timers/promises';
import type { BuiltInAgent } from '@a2a-gateway/a2a-daemon';
import { type AgentEvent, defineHandler, type Turn, textOf } from '@a2a-gateway/handler';
import { z } from 'zod';

const wordDelayMs = 30;
const longestEcho = 200;

async function* say(text: string, signal: AbortSignal): AsyncIterable<AgentEvent> {
  for (const word of text.split(/(?<= )/)) {
    await sleep(wordDelayMs, undefined, { signal });
    yield { type: 'text', text: word };
  }
}

async function* reply({ parts, reply, signal }: Turn<unknown>): AsyncIterable<AgentEvent> {
  if (reply?.kind === 'approval') {
    yield* say(
      reply.approved ? 'Approved. A real agent would now act.' : 'Denied. A real agent would not act.',
      signal,
    );
    return;
  }
  const prompt = textOf(parts);
  if (/\bapproval\b/i.test(prompt)) {
    yield* say('This is the demo agent. I will ask before I act.', signal);
    const description = 'The demo agent asks to run a command. Nothing really runs.';
    yield { type: 'pause', pause: { kind: 'approval', id: 'demo', description, action: 'echo "Hello from the demo"' } };
    return;
  }
  const echo = prompt.length > longestEcho ? `${prompt.slice(0, longestEcho).toWellFormed()}…` : prompt;
  yield* say(
    `This is the demo agent, with no model behind it. You said: "${echo}". Say "ask for approval" to see one.`,
    signal,
  );
}

/** Needs no backend. Its reply follows from the turn alone, so any process can take a task over by starting again. */
export const demoHandler = defineHandler<unknown, true>({
  name: 'demo',
  config: { schema: z.object({}) },
  accepts: ['text/plain', 'application/json'],
  async *askModel(turn) {
    yield { type: 'checkpoint', checkpoint: true };
    yield* reply(turn);
  },
  resume: reply,
});

export const demoAgent: BuiltInAgent = {
  id: 'demo',
  name: 'Demo agent',
  metadata: {
    agent_type: 'demo',
    description:
      'A built-in demonstration with no model. It repeats your message, and asks for approval if you say "approval".',
  },
};

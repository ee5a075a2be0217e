import { randomUUID } from 'node:crypto';
import { type AgentEvent, type AgentHandler, HandlerError, type Json, type Turn, textOf } from '@a2a-gateway/handler';
import { z } from 'zod';

/** A string is a piece of the answer. After `ask` or `approval`, the reply is added to the answer. */
export type Step =
  | string
  | { wait: Promise<unknown> }
  | { ask: string }
  | { approval: string; expiresAt?: number }
  | { fail: string }
  | { throws: Error }
  | AgentEvent;

export interface ScriptedHandler extends AgentHandler<unknown, Position> {
  /** Returns a new prompt that plays these steps. Any other prompt is answered `Echo: <prompt>`. */
  script(...steps: Step[]): string;
  /** Every turn that was started. */
  turns: Turn<unknown>[];
  /** The prompts of the runs that were told to stop. */
  canceled: string[];
}

/** The next step, and the last reply as text: `[approved]`, `[denied]` or `[<the answer to a question>]`. */
type Position = { step: number; said: string } & Record<string, Json>;

/** A step that holds the run until `release` is called. */
export function gate(): { wait: Promise<void>; release(): void } {
  const { promise, resolve } = Promise.withResolvers<void>();
  return { wait: promise, release: resolve };
}

async function until(promise: Promise<unknown>, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  await Promise.race([promise, new Promise((resolve) => signal.addEventListener('abort', resolve))]);
  signal.throwIfAborted();
}

export function createScriptedHandler({ name = 'scripted', accepts = ['*/*'] } = {}): ScriptedHandler {
  const scripts = new Map<string, Step[]>();
  const turns: Turn<unknown>[] = [];
  const canceled: string[] = [];

  async function* play(turn: Turn<unknown>, from: Position): AsyncIterable<AgentEvent<Position>> {
    const prompt = textOf(turn.parts);
    if (from.said) yield { type: 'text', text: from.said };
    for (const [index, step] of (scripts.get(prompt) ?? ['Echo: ', prompt]).entries()) {
      if (index < from.step) continue;
      if (typeof step === 'string') yield { type: 'text', text: step };
      else if ('type' in step) yield step;
      else if ('wait' in step) await until(step.wait, turn.signal);
      else if ('fail' in step) throw new HandlerError(step.fail);
      else if ('throws' in step) throw step.throws;
      else {
        const id = `pause-${index}`;
        yield { type: 'checkpoint', checkpoint: { step: index + 1, said: '' } };
        yield {
          type: 'pause',
          pause:
            'ask' in step
              ? { kind: 'question', id, parts: [{ type: 'text', text: step.ask }] }
              : {
                  kind: 'approval',
                  id,
                  description: 'Needs approval',
                  action: step.approval,
                  expiresAt: step.expiresAt,
                },
        };
        return;
      }
    }
  }

  return {
    ...{ name, accepts, turns, canceled },
    config: { schema: z.object({}) },
    script(...steps) {
      const prompt = `script ${randomUUID()}`;
      scripts.set(prompt, steps);
      return prompt;
    },
    async *askModel(turn) {
      turns.push(turn);
      const start = { step: 0, said: '' };
      yield { type: 'checkpoint', checkpoint: start };
      yield* play(turn, start);
    },
    async answer(_turn, { step }, reply) {
      const said = reply.kind === 'question' ? textOf(reply.parts) : reply.approved ? 'approved' : 'denied';
      return { step, said: `[${said}]` };
    },
    resume: play,
    async cancel(turn) {
      canceled.push(textOf(turn.parts));
    },
  };
}

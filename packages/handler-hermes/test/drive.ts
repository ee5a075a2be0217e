import { randomUUID } from 'node:crypto';
import type { AgentEvent, Approval, Turn } from '@a2a-gateway/handler';
import { onTestFinished } from 'vitest';
import { createHermesHandler, type HermesCheckpoint, type HermesConfig } from '../src/index.ts';

export function settingsOf({ url, apiKey }: { url: string; apiKey: string }) {
  return { hermes_api_url: url, hermes_api_key: apiKey };
}

export function newHandler() {
  const handler = createHermesHandler();
  onTestFinished(() => handler.close());
  return handler;
}

export function notesOf(events: AgentEvent<unknown>[]) {
  return events.flatMap((event) =>
    event.type === 'progress' && event.progress.kind === 'note' ? [event.progress.detail] : [],
  );
}

export function denialsOf(events: AgentEvent<unknown>[]) {
  return events.flatMap((event) => (event.type === 'artifact' ? [event.artifact.parts[1].data.denied] : []));
}

/** Starts a run and reads it in the background, for tests that need to choose the moment of each reply. */
export function drive(
  hermes: { url: string; apiKey: string },
  text: string,
  { mode = 'task', ...settings }: Partial<HermesConfig> & { mode?: 'task' | 'chat' } = {},
) {
  const handler = newHandler();
  const controller = new AbortController();
  const defaults = { hermes_model: '', hermes_timeout: 300, hermes_approval_timeout: 60 };
  const turn: Turn<HermesConfig> = {
    id: randomUUID(),
    mode,
    config: { ...defaults, ...settingsOf(hermes), ...settings },
    parts: [{ type: 'text', text }],
    history: [],
    conversationKey: randomUUID().replaceAll('-', ''),
    signal: controller.signal,
  };
  const events: AgentEvent<HermesCheckpoint>[] = [];
  const paused = Promise.withResolvers<Approval>();
  /** Resolves with the error, if there was one. */
  const ended = (async () => {
    for await (const event of handler.askModel(turn)) {
      events.push(event);
      if (event.type === 'pause') paused.resolve(event.pause as Approval);
    }
  })().catch((error: Error) => error);
  const checkpoint = () => events.findLast((event) => event.type === 'checkpoint')!.checkpoint;
  const reply = async (approved: boolean) =>
    ({ kind: 'approval', pauseId: (await paused.promise).id, approved }) as const;

  return {
    events,
    turn,
    ended,
    paused: paused.promise,
    answer: async (approved: boolean) => {
      const decision = await reply(approved);
      return handler.answer(turn, checkpoint(), decision);
    },
    async crash() {
      controller.abort();
      await ended;
    },
    /** Resumes as another process would, after this one had set out to deliver an approval. */
    async resumeInMidDelivery() {
      const again = { ...turn, reply: await reply(true), signal: new AbortController().signal };
      return Array.fromAsync(newHandler().resume(again, checkpoint()));
    },
    /** Answers and resumes as another process would. */
    async takeOver(approved: boolean) {
      const other = newHandler();
      const again = { ...turn, signal: new AbortController().signal };
      const next = await other.answer(again, checkpoint(), await reply(approved));
      return Array.fromAsync(other.resume(again, next ?? checkpoint()));
    },
  };
}

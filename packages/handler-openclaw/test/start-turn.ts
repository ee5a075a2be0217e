import { randomBytes, randomUUID } from 'node:crypto';
import type { Approval } from '@a2a-gateway/handler';
import { expect, onTestFinished } from 'vitest';

export async function parseConfig(handler, settings) {
  const { value, issues } = await handler.config.schema['~standard'].validate(settings);
  if (issues) throw new Error(issues.map(({ message }) => message).join('; '));
  return value;
}

/** Starts a turn and reads it in the background, for tests that act while it is paused. */
export async function startTurn(handler, settings, text: string, overrides = {}) {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const turn = {
    id: randomUUID(),
    mode: 'task',
    config: await parseConfig(handler, settings),
    parts: [{ type: 'text', text }],
    history: [],
    conversationKey: randomBytes(32).toString('hex'),
    signal: controller.signal,
    ...overrides,
  };
  const events = [];
  const ofType = (type: string) => events.filter((event) => event.type === type);
  const answerText = () => ofType('text').reduce((answer, event) => answer + event.text, '');
  const done = (async () => {
    for await (const event of handler.askModel(turn)) events.push(event);
    return answerText();
  })();
  done.catch(() => {});
  return {
    turn,
    done,
    ofType,
    text: answerText,
    async pause(index = 0): Promise<Approval> {
      await expect.poll(() => ofType('pause').length, { timeout: 60_000 }).toBeGreaterThan(index);
      return ofType('pause')[index].pause;
    },
    answer: ({ id }: { id: string }, approved: boolean) =>
      handler.answer(turn, ofType('checkpoint')[0].checkpoint, { kind: 'approval', pauseId: id, approved }),
  };
}

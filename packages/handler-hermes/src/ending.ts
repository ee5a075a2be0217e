import { type AgentEvent, HandlerError } from '@a2a-gateway/handler';
import type { AnswerText } from './answer-text.ts';
import { type Fields, fieldsOf, stringOf, usageOf } from './fields.ts';
import type { HermesApi } from './hermes-api.ts';

const endings = ['completed', 'failed', 'cancelled', 'interrupted'];

/** How a run ended, and the event or status that said so. */
export interface Ending {
  status: string;
  fields: Fields;
}

/** Nothing, for a status that is not final. */
export function endingOf(status: unknown, fields: Fields): Ending | undefined {
  return typeof status === 'string' && endings.includes(status) ? { status, fields } : undefined;
}

/** A run's last events. One that did not complete can have output and usage too, and then throws. */
export function* conclude(api: HermesApi, answer: AnswerText, { status, fields }: Ending): Generator<AgentEvent> {
  const text = answer.settle(stringOf(fields.output));
  if (text) yield text;
  const { input_tokens, output_tokens } = fieldsOf(fields.usage);
  const usage = usageOf(input_tokens, output_tokens);
  if (usage) yield { type: 'usage', usage };
  if (status === 'completed') return;

  const exit = stringOf(fields.turn_exit_reason);
  const why = exit ? ` (${api.quote(exit)})` : '';
  if (status === 'cancelled') throw new HandlerError(`The run was stopped in Hermes${why}.`, { code: 'canceled' });
  const unfinished = status === 'interrupted' ? 'it stopped during the run' : exit && 'the turn ended early';
  throw api.failure(fields.error || unfinished, why);
}

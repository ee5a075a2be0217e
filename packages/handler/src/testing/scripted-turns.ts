import { randomBytes, randomUUID } from 'node:crypto';
import type { Part } from '../part.ts';
import type { Pause, Reply } from '../pause.ts';
import type { Turn } from '../turn.ts';
import { ContractError } from './contract-error.ts';
import type { RunOptions, ScriptedReply } from './run-types.ts';

/** A turn without its signal, which differs for each call. */
export type TurnFields = Omit<Turn<unknown>, 'signal'>;

/** Like the gateway, it always sets the verified fields. */
export function firstTurn(options: RunOptions, config: unknown): TurnFields {
  return {
    id: randomUUID(),
    mode: options.mode ?? 'task',
    config,
    partition: options.partition ?? 'a2a#test',
    caller: options.caller ?? { subject: 'tester', role: 'caller' },
    agentId: options.agentId ?? 'agent',
    taskId: options.taskId ?? randomUUID(),
    parts: toParts(options.message),
    metadata: options.metadata,
    acceptedOutputModes: options.acceptedOutputModes,
    extensions: options.extensions,
    referenceTaskIds: options.referenceTaskIds,
    history: options.history ?? [],
    systemPrompt: options.systemPrompt,
    conversationKey: options.conversationKey ?? randomBytes(32).toString('hex'),
  };
}

/** The turn that a reply starts, for a handler with no `answer`. `said` is the last turn's text. */
export function turnAfter(
  last: TurnFields,
  { said, pause, reply }: { said: string; pause: Pause; reply: Reply },
): TurnFields {
  const asked = pause.kind === 'question' ? pause.parts : toParts(`${pause.description}\n${pause.action}`);
  return {
    ...last,
    id: randomUUID(),
    reply,
    state: structuredClone(pause.state),
    parts: reply.kind === 'question' ? reply.parts : toParts(reply.approved ? 'approve' : 'deny'),
    history: [
      ...last.history,
      { role: 'user', parts: [...last.parts] },
      { role: 'agent', parts: [...(said ? toParts(said) : []), ...asked] },
    ],
  };
}

/** The given caller replies, unless the script names someone else. Nobody gives a lapse. */
export function toReply(scripted: NonNullable<ScriptedReply>, pause: Pause, { caller }: RunOptions): Reply {
  const reply: Reply =
    typeof scripted === 'string' || Array.isArray(scripted)
      ? { kind: 'question', pauseId: pause.id, parts: toParts(scripted), by: caller?.subject }
      : { kind: 'approval', pauseId: pause.id, by: scripted.lapsed ? undefined : caller?.subject, ...scripted };
  if (reply.kind === pause.kind) return reply;
  const fix = pause.kind === 'approval' ? '{ approved: true } or { approved: false }' : 'text or parts';
  throw new ContractError(`The pause is of kind ${pause.kind}, so the next of the replies must be ${fix}.`);
}

function toParts(message: string | Part[]): Part[] {
  return typeof message === 'string' ? [{ type: 'text', text: message }] : message;
}

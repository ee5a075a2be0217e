import type { Json, Part } from '@a2a-gateway/handler';
import type { TaskRequest } from '../log/task-event.ts';
import { isJsonObject } from '../storable.ts';
import type { Rule, Verdict } from './rule.ts';
import { dataOf, type Facts, type Rulebook } from './rulebook.ts';

/** Whose task it is. All of it is verified. */
export type Parties = Pick<TaskRequest, 'caller' | 'callerRole' | 'agentId'>;

function factsOf({ caller, callerRole = 'caller', agentId }: Parties): Facts {
  return { caller: () => ({ subject: caller, role: callerRole }), agent: () => ({ id: agentId }) };
}

/** `text` gives all that the message says beside its data parts. */
export function judgeMessage(
  book: Rulebook,
  rules: readonly Rule[],
  parties: Parties,
  message: { parts: readonly Part[]; text(): string },
): Verdict {
  return book.judge('request', rules, { ...factsOf(parties), text: message.text, data: () => dataOf(message.parts) });
}

/** A rule cannot tell what a bare command does: a harmless start says nothing of what follows a semicolon. */
export function judgeToolCall(
  book: Rulebook,
  rules: readonly Rule[],
  parties: Parties,
  call: { tool?: string; arguments?: Json },
): Verdict {
  const given = (name: 'tool' | 'arguments') => (): Json => {
    if (call[name] === undefined) throw new Error(`the backend gave no ${name}`);
    return call[name];
  };
  const verdict = book.judge('tool', rules, {
    ...factsOf(parties),
    tool: given('tool'),
    arguments: given('arguments'),
  });
  if (verdict.outcome !== 'allow' || (call.arguments !== undefined && isJsonObject(call.arguments))) return verdict;
  return { ...verdict, outcome: 'ask', problem: 'No rule allows an action without structured arguments.' };
}

export function deniedByRule({ rule = 0 }: Verdict): string {
  return `The agent's approval rules deny this (rule ${rule + 1}).`;
}

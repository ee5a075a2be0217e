import { z } from 'zod';

/** Parsing takes about a millisecond for 20 characters, on the event loop. */
const maxListLength = 4_000;

const ruleSchema = z
  .strictObject({
    when: z.string().min(1).max(500),
    // biome-ignore lint/suspicious/noThenProperty: the setting's own name, and never a function
    then: z.enum(['allow', 'ask', 'deny']),
    approvers: z.number().int().min(1).max(10).optional(),
  })
  .refine(({ then, approvers }) => approvers === undefined || then === 'ask', 'approvers goes only with "then": "ask"');

export const ruleListSchema = z
  .array(ruleSchema)
  .max(50)
  .refine(
    (rules) => rules.reduce((length, { when }) => length + when.length, 0) <= maxListLength,
    `the conditions may have ${maxListLength} characters in all`,
  );

export type Rule = z.infer<typeof ruleSchema>;

/** What each kind of list may name in its conditions. */
export const ruleVariables = {
  request: ['caller', 'agent', 'text', 'data'],
  tool: ['caller', 'agent', 'tool', 'arguments'],
} as const;
export type RuleKind = keyof typeof ruleVariables;

/** What a list of rules makes of a request or a tool call. */
export interface Verdict {
  outcome: 'allow' | 'ask' | 'deny';
  /** How many people must approve, if the outcome is `ask`. */
  approvers: number;
  /** The index of the rule that matched, or that could not be evaluated. */
  rule?: number;
  /** Why a person is asked although no rule said so. */
  problem?: string;
}

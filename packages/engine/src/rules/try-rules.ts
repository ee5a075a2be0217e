import type { Json, Part } from '@a2a-gateway/handler';
import { type Access, requireManager } from '../access.ts';
import { DaemonError } from '../daemon-error.ts';
import { judgeMessage, judgeToolCall } from './judge.ts';
import { type RuleKind, ruleListSchema, type Verdict } from './rule.ts';
import type { Rulebook } from './rulebook.ts';

/** Rules that need not be saved, and something for them to judge. */
export interface RuleTrial {
  kind: RuleKind;
  rules: Json;
  sample: {
    /** Default: whoever asks. */
    caller?: { subject: string; role: Access['principal']['role'] };
    agentId?: string;
    text?: string;
    data?: Json;
    tool?: string;
    arguments?: Json;
  };
}

export async function tryRules(book: Rulebook, access: Access, { kind, rules, sample }: RuleTrial): Promise<Verdict> {
  requireManager(access, 'try rules');
  await book.load();
  const { data: list, error } = ruleListSchema.safeParse(rules);
  const problems = list
    ? book.problems(kind, list)
    : error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`);
  if (!list || problems.length > 0)
    throw new DaemonError('invalid-request', `The rules need fixing. ${problems.slice(0, 5).join('; ')}.`, {
      field: 'rules',
    });
  const { caller = access.principal, agentId = '', text = '', data } = sample;
  const parties = { caller: caller.subject, callerRole: caller.role, agentId };
  if (kind === 'tool') return judgeToolCall(book, list, parties, sample);
  const parts: Part[] = data === undefined ? [] : [{ type: 'data', data }];
  return judgeMessage(book, list, parties, { parts, text: () => text });
}

import { z } from 'zod';
import { DaemonError } from '../daemon-error.ts';
import { ruleListSchema } from '../rules/rule.ts';
import type { AgentPolicy } from './agent.ts';
import { type Levels, settingAt } from './levels.ts';

const flag = z.union([z.boolean(), z.stringbool()], 'expected true or false').default(false);

const amount = z.coerce.number().nonnegative().max(1e9).optional();

/** Only an admin sets these. */
export const priceSchema = z.object({
  price_per_task: amount.describe('Charged for each completed task. Only an admin sets a price.'),
  price_per_million_input_tokens: amount.describe('Charged for the tokens that the backend reports.'),
  price_per_million_output_tokens: amount.describe('Charged for the tokens that the backend reports.'),
});

/** The settings that every agent has, beside its handler's. */
export const policySchema = z.object({
  require_approval: flag.describe('Pause every task for approval before the backend sees it.'),
  separate_approver: flag.describe('Only an approver, operator or admin who did not send the task may approve.'),
  strict_approval: flag.describe(
    "Under require_approval, answers to the agent's questions need approval too. A key's maker cannot approve its tasks.",
  ),
  approval_rules: ruleListSchema.optional().describe('Judges each message. The first rule that matches decides.'),
  tool_approval_rules: ruleListSchema.optional().describe("Judges each of the backend's approvals."),
  approval_timeout: z.coerce
    .number()
    .positive()
    .max(31_536_000)
    .default(86_400)
    .describe('Seconds that an approval waits, unless the backend sets its own time.'),
  approval_webhook_url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('Told of each pending approval.'),
  approval_webhook_secret: z
    .string()
    .regex(
      /^whsec_[A-Za-z\d+/]{22,88}={0,2}( whsec_[A-Za-z\d+/]{22,88}={0,2})?$/,
      'expected whsec_ and 16 to 64 random bytes in base64',
    )
    .optional()
    .describe('Signs the approval webhook. To rotate it, give two with a space between.'),
  approval_webhook_decisions: flag.describe('Tell the approval webhook of each decision too.'),
  backend_wait: z.coerce
    .number()
    .nonnegative()
    .max(86_400)
    .default(60)
    .describe('Seconds that a task waits for a backend that was recently healthy.'),
  instructions: z.string().optional().describe('The system prompt.'),
  num_of_messages: z.coerce
    .number()
    .int()
    .nonnegative()
    .optional()
    .describe('How many earlier messages are sent to the model, within the history limit.'),
  final_chunk: z
    .enum(['empty', 'whole'])
    .default('empty')
    .describe('With whole, a stream closes with the whole answer, for clients that keep only its last piece.'),
  ...priceSchema.shape,
});

/** An unreadable policy stops the agent: guessing could skip an approval. */
export function resolvePolicy(levels: Levels): AgentPolicy {
  const values = Object.fromEntries(Object.keys(policySchema.shape).map((key) => [key, settingAt(levels, key)]));
  const { data, error } = policySchema.safeParse(values);
  if (error) {
    const problems = error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('; ');
    throw new DaemonError('agent-misconfigured', `The agent's settings need fixing. ${problems}.`);
  }
  const price = {
    perTask: data.price_per_task,
    perMillionInputTokens: data.price_per_million_input_tokens,
    perMillionOutputTokens: data.price_per_million_output_tokens,
  };
  return {
    price: Object.values(price).some((set) => set !== undefined) ? price : undefined,
    requireApproval: data.require_approval,
    separateApprover: data.separate_approver,
    strictApproval: data.strict_approval,
    backendWaitMs: data.backend_wait * 1000,
    approvalTimeoutMs: data.approval_timeout * 1000,
    approvalRules: data.approval_rules,
    toolApprovalRules: data.tool_approval_rules,
    approvalWebhookSecret: data.approval_webhook_secret,
    approvalWebhookDecisions: data.approval_webhook_decisions,
    approvalWebhookUrl: data.approval_webhook_url,
    systemPrompt: data.instructions,
    historyMessages: data.num_of_messages,
    finalChunk: data.final_chunk,
  };
}

export const defaultPolicy: AgentPolicy = resolvePolicy([{}, {}, {}]);

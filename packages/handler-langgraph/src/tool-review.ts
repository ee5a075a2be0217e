import { HandlerError, type Pause, type Reply, textOf, withTextFiles } from '@a2a-gateway/handler';
import { z } from 'zod';

const callSchema = z.object({
  name: z.string().min(1),
  args: z.json(),
  description: z.string().catch(''),
});
const names = z.array(z.string());
// Python spells the keys of a batch with underscores, and JavaScript in camel case.
const ruleSchema = z.union([
  z.object({ actionName: z.string(), allowedDecisions: names }),
  z
    .object({ action_name: z.string(), allowed_decisions: names })
    .transform((rule) => ({ actionName: rule.action_name, allowedDecisions: rule.allowed_decisions })),
]);
const requestSchema = z.looseObject({});

/** An interrupt of LangChain's `HumanInTheLoopMiddleware`, and the decisions on its calls so far. */
export interface ToolReview {
  interruptId: string;
  /** A batch takes all its decisions together. Otherwise there is one call, which takes a bare decision. */
  isBatch: boolean;
  /** `asksPerson` marks a tool that never runs, as a person gives its result. */
  calls: (z.output<typeof callSchema> & { asksPerson?: boolean })[];
  decisions: { type: 'approve' | 'reject' | 'respond'; message?: string }[];
}

/** Nothing, for any other interrupt. */
export function toReview(interruptId: string, value: unknown): ToolReview | undefined {
  const request = requestSchema.safeParse(value).data ?? {};
  const batch = request.action_requests ?? request.actionRequests;
  if (batch === undefined && request.type !== 'tool_approval') return undefined;
  const calls = z
    .array(callSchema)
    .min(1)
    .safeParse(batch ?? [request]).data;
  // As a question, it could be approved by its sender.
  if (!calls) throw new HandlerError('The graph asked to review a tool call, but did not give its name and args.');
  const rules = z
    .array(ruleSchema)
    .catch([])
    .parse(request.review_configs ?? request.reviewConfigs);
  const asksPerson = (name: string): boolean =>
    rules.find((rule) => rule.actionName === name)?.allowedDecisions.join() === 'respond';
  return {
    interruptId,
    isBatch: batch !== undefined,
    calls: calls.map((call) => ({ ...call, asksPerson: asksPerson(call.name) })),
    decisions: [],
  };
}

/** The pause for the first call that has no decision. */
export function nextPauseOf({ interruptId, calls, decisions }: ToolReview): Pause | undefined {
  const call = calls[decisions.length];
  if (!call) return undefined;
  const { name, args, description } = call;
  const id = `${interruptId}#${decisions.length}`;
  const action = `${name} ${JSON.stringify(args)}`;
  return call.asksPerson
    ? { kind: 'question', id, parts: [{ type: 'text', text: description || action }] }
    : { kind: 'approval', id, description, action, tool: name, arguments: args };
}

export function withDecision(review: ToolReview, reply: Reply): ToolReview {
  return { ...review, decisions: [...review.decisions, decisionOf(reply)] };
}

function decisionOf(reply: Reply): ToolReview['decisions'][number] {
  if (reply.kind === 'question') return { type: 'respond', message: textOf(withTextFiles(reply.parts)) };
  return reply.approved ? { type: 'approve' } : { type: 'reject', message: reply.reason || undefined };
}

/** What `interrupt()` returns to the middleware. */
export function verdictOf({ isBatch, decisions }: ToolReview): unknown {
  return isBatch ? { decisions } : decisions[0];
}

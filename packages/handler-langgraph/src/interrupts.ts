import type { Json, Part, Pause, Reply } from '@a2a-gateway/handler';
import { z } from 'zod';
import { toContent } from './to-input.ts';
import { nextPauseOf, type ToolReview, toReview, verdictOf, withDecision } from './tool-review.ts';

export const interruptsSchema = z.array(z.object({ id: z.string(), value: z.json().default(null) }));
export type Interrupts = z.output<typeof interruptsSchema>;

const approvalSchema = z.object({
  approval: z.object({ action: z.string().min(1), description: z.string().default('') }),
});
const questionSchema = z.object({ question: z.string() });
const breakpointId = 'breakpoint';

/** What a run that ended in an interrupt waits for. */
export interface Waiting {
  pause: Pause;
  review?: ToolReview;
}

/** Asks the first interrupt. The others are raised again by the run that answers it. */
export function toWaiting([first]: Interrupts): Waiting {
  const review = first && toReview(first.id, first.value);
  return { pause: (review && nextPauseOf(review)) ?? toPause(first), review };
}

function toPause(first: Interrupts[number] | undefined): Pause {
  if (!first) {
    const text = 'The graph stopped at a breakpoint. Send any message to continue.';
    return { kind: 'question', id: breakpointId, parts: [{ type: 'text', text }] };
  }
  const approval = approvalSchema.safeParse(first.value).data?.approval;
  if (approval) return { kind: 'approval', id: first.id, ...approval };
  return { kind: 'question', id: first.id, parts: toParts(first.value) };
}

function toParts(value: Json): Part[] {
  if (typeof value === 'string') return [{ type: 'text', text: value }];
  const text = questionSchema.safeParse(value).data?.question ?? JSON.stringify(value);
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  // A2A 0.3 allows only objects in data parts.
  return [{ type: 'text', text }, ...(isObject ? [{ type: 'data', data: value } as const] : [])];
}

/** What follows a reply: the next pause of its review, or else the fields of the run that continues the graph. */
export function afterReply(reply: Reply, earlier: ToolReview | undefined): Waiting | { resumption: object } {
  if (reply.pauseId === breakpointId) return { resumption: { input: null } };
  if (!earlier) return resumeWith(reply.pauseId, resumeValueOf(reply));
  const review = withDecision(earlier, reply);
  const pause = nextPauseOf(review);
  return pause ? { pause, review } : resumeWith(review.interruptId, verdictOf(review));
}

function resumeWith(interruptId: string, value: unknown): { resumption: object } {
  // Without strict_resume, the reply to an interrupt that is gone is dropped and the run reports success.
  return { resumption: { command: { resume: { [interruptId]: value } }, strict_resume: true } };
}

function resumeValueOf(reply: Reply): unknown {
  if (reply.kind === 'approval') return { approved: reply.approved, reason: reply.reason };
  const [first, ...rest] = reply.parts;
  return first?.type === 'data' && rest.length === 0 ? first.data : toContent(reply.parts);
}

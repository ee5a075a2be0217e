import type { Part } from '@a2a-gateway/handler';
import { z } from 'zod';
import type { TaskMessage } from '../log/task-event.ts';

export interface ApprovalAnswer {
  id?: string;
  approved: boolean;
  reason?: string;
  /** "Yes" or "no", which people say to much else. */
  isCasual?: boolean;
}

const dataAnswer = z.object({
  approval: z.object({
    id: z.string().nullish(),
    approved: z.boolean(),
    reason: z.string().nullish(),
  }),
});
/** Every id has a digit, which tells "no k3f9x2" from "no thanks". */
const textAnswer = /^(approve|yes|deny|no)(?:\s+([a-z]*\d[a-z\d-]*))?[.!]?$/;
/** The part with which Google's ADK opens what it relays from other agents. */
const contextOpening = /^For context:($| below is a transcript)/;

function fromData(part: Part): ApprovalAnswer[] {
  const answer = part.type === 'data' ? dataAnswer.safeParse(part.data).data?.approval : undefined;
  return answer
    ? [{ id: answer.id?.toLowerCase(), approved: answer.approved, reason: answer.reason ?? undefined }]
    : [];
}

function fromText(part: Part): ApprovalAnswer | undefined {
  const [, word, id] =
    (part.type === 'text' && part.text.length < 300 && textAnswer.exec(part.text.trim().toLowerCase())) || [];
  if (word === undefined) return undefined;
  return { id, approved: word === 'approve' || word === 'yes', isCasual: word === 'yes' || word === 'no' };
}

/**
 * The parts that can answer an approval. A framework may add context, which other agents and tools wrote, and then
 * marks the person's own parts with `is_user_input`. Context also separates their turns, of which the latest counts.
 */
export function ownParts({ parts, extras }: Pick<TaskMessage, 'parts' | 'extras'>): readonly Part[] {
  const marks = parts.map((_, index) => extras?.parts?.[index]?.metadata?.is_user_input);
  const opening = parts.findIndex((part) => part.type === 'text' && contextOpening.test(part.text));
  if (opening < 0 && !marks.some((mark) => typeof mark === 'boolean')) return parts;
  // ADK 1 marks what it relays too: files and data as they are, and text after its author's name in brackets.
  const isRelayed = (part: Part, index: number): boolean =>
    opening >= 0 &&
    index >= opening &&
    (part.type !== 'text' || part.text.startsWith('[') || contextOpening.test(part.text));
  const isOwn = parts.map((part, index) => marks[index] === true && !isRelayed(part, index));
  const end = isOwn.lastIndexOf(true) + 1;
  return parts.slice(isOwn.slice(0, end).lastIndexOf(false) + 1, end);
}

/** Unlike "yes", these can mean nothing but an answer to an approval. */
export function dataAnswers(parts: readonly Part[]): ApprovalAnswer[] {
  return parts.flatMap(fromData);
}

/** Reads a message as the answer to an approval. One that says more than that, such as "yes, but", is none. */
export function parseApprovalAnswer(parts: readonly Part[]): ApprovalAnswer | undefined {
  const [answer, ...others] = dataAnswers(parts);
  if (answer) return others.length === 0 ? answer : undefined;
  return parts.length === 1 && parts[0] ? fromText(parts[0]) : undefined;
}

/** How to answer, for the input-required message. */
export function howToAnswer(approvalId: string): string {
  return `Reply on this task with "approve ${approvalId}" or "deny ${approvalId}".`;
}

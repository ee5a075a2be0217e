import { HttpError } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import type { Wait } from './caller.ts';

const requestIdSchema = z.union([z.string().max(256), z.int()]);
const eventIdSchema = z.tuple([requestIdSchema, z.string(), z.string().nullable(), z.number()]);

/**
 * In 2025-11-25, a client whose stream breaks asks again with its last event's id. This id says all that is needed to
 * go on waiting, so any replica can. It grants nothing: the task is read with the new request's credentials.
 */
export function resumeId(version: string | null, requestId: unknown, wait: Wait): string | undefined {
  // Earlier clients cannot read an event without data, and later ones do not resume.
  if (version !== '2025-11-25' || !requestIdSchema.safeParse(requestId).success) return undefined;
  return Buffer.from(JSON.stringify([requestId, wait.taskId, wait.seenApproval, wait.until])).toString('base64url');
}

/** The call that has the same result as the one whose stream broke. */
export function resumedCall(eventId: string): object {
  try {
    const [id, task_id, seen, until] = eventIdSchema.parse(JSON.parse(Buffer.from(eventId, 'base64url').toString()));
    const wait_seconds = Math.max(0, (until - Date.now()) / 1000);
    const params = { name: 'get_task', arguments: { task_id, seen_approval: seen, wait_seconds } };
    return { jsonrpc: '2.0', id, method: 'tools/call', params };
  } catch {
    throw new HttpError(400, 'Last-Event-ID is not the id of an event from this endpoint.');
  }
}

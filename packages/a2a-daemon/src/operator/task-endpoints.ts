import type { PartitionEvent, TaskEvent } from '@a2a-gateway/cli/api';
import type { TaskStatus, TaskUpdate } from '@a2a-gateway/engine';
import { isAgentId, storedStatus } from '@a2a-gateway/engine';
import type { TaskPosition } from '@a2a-gateway/engine/store';
import type { EventStream } from '@a2a-gateway/gateway-core';
import { z } from 'zod';
import type { Services } from '../protocol/services.ts';
import { type Endpoint, type EndpointCall, endpoint } from './endpoint.ts';
import { showApproval, showSummary, showTask } from './show-task.ts';

function toCursor(position: TaskPosition | undefined): string | null {
  return position ? Buffer.from(`${position.updatedAt.getTime()} ${position.id}`).toString('base64url') : null;
}

const cursor = z
  .string()
  .transform((text) => /^(\d{1,14}) (.+)$/s.exec(Buffer.from(text, 'base64url').toString()))
  .refine((match) => match !== null, "expected an earlier page's nextCursor")
  .transform((match) => ({ updatedAt: new Date(Number(match?.[1])), id: String(match?.[2]) }));
const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(100).default(50),
  cursor: cursor.optional(),
});
const taskQuery = pageQuery.extend({
  status: z.enum(Object.keys(storedStatus) as TaskStatus[]).optional(),
  agentId: z.string().refine(isAgentId, 'expected an agent id').optional(),
  contextId: z.string().optional(),
  caller: z.string().optional(),
  search: z.string().max(500).optional(),
  since: z.iso
    .datetime({ offset: true })
    .transform((text) => new Date(text))
    .refine((date) => date.getTime() >= 0 && date.getUTCFullYear() <= 9999, 'expected a time after 1970')
    .optional(),
});
const approvalQuery = pageQuery.extend({ order: z.enum(['latest', 'deadline']).optional() });
const decision = z.strictObject({ approvalId: z.string().min(1).max(256), reason: z.string().max(4_000).nullish() });

function openStream({ context, access }: EndpointCall): EventStream {
  return context.openStream({ endsAt: access.principal.expiresAt });
}

function send(stream: EventStream, { event, data }: TaskEvent | PartitionEvent): void {
  stream.send(JSON.stringify(data), { event });
}

function eventOf(update: TaskUpdate): TaskEvent {
  switch (update.type) {
    case 'text':
      return { event: 'text', data: { text: update.text } };
    case 'replace':
      return { event: 'replace', data: { answer: update.answer } };
    case 'artifact':
      return { event: 'artifact', data: update.artifact };
    case 'progress':
      return { event: 'progress', data: update.progress };
    case 'status':
      return { event: 'status', data: showTask(update.task) };
  }
}

/** Tasks, approvals and their streams. @internal */
export function taskEndpoints({ engine }: Services): Endpoint[] {
  function decide(name: 'approve' | 'deny'): Endpoint {
    return endpoint({
      name: `${name}_task`,
      method: 'POST',
      path: `tasks/{id}/${name}`,
      summary: name === 'approve' ? 'Approve a pending action' : 'Deny a pending action',
      body: decision,
      async serve({ access, id, body }) {
        const { approvalId, reason } = await body();
        const answer = { approved: name === 'approve', reason: reason ?? undefined };
        return showTask(await engine.tasks(access).decide(id, approvalId, answer));
      },
    });
  }

  return [
    endpoint({
      name: 'list_tasks',
      method: 'GET',
      path: 'tasks',
      summary: 'List tasks',
      query: taskQuery,
      async serve({ access, query }) {
        const { cursor: after, since: updatedSince, ...filters } = query();
        const { tasks, next, total } = await engine
          .tasks(access)
          .list({ ...filters, after, updatedSince, detail: 'brief' });
        return { tasks: tasks.map(showSummary), nextCursor: toCursor(next), total };
      },
    }),
    endpoint({
      name: 'get_task',
      method: 'GET',
      path: 'tasks/{id}',
      summary: 'Read a task',
      serve: async ({ access, id }) => showTask(await engine.tasks(access).get(id)),
    }),
    endpoint({
      name: 'cancel_task',
      method: 'POST',
      path: 'tasks/{id}/cancel',
      summary: 'Cancel a task',
      serve: async ({ access, id }) => showTask(await engine.tasks(access).cancel(id)),
    }),
    endpoint({
      name: 'task_events',
      method: 'GET',
      path: 'tasks/{id}/events',
      summary: 'Follow a task',
      async serve(call) {
        const subscription = await engine.tasks(call.access).subscribe(call.id);
        try {
          const snapshot = showTask(subscription.snapshot);
          await call.context.reserveReply?.(snapshot);
          const stream = openStream(call);
          stream.onClose(() => subscription.close());
          send(stream, { event: 'snapshot', data: snapshot });
          subscription.listen(
            (update) => send(stream, eventOf(update)),
            () => stream.end(),
          );
        } catch (error) {
          subscription.close();
          throw error;
        }
      },
    }),
    endpoint({
      name: 'list_approvals',
      method: 'GET',
      path: 'approvals',
      summary: 'List pending approvals',
      query: approvalQuery,
      async serve({ access, query }) {
        const { cursor: after, ...page } = query();
        const { tasks, next, total } = await engine.tasks(access).list({ awaitingApproval: true, after, ...page });
        return { approvals: tasks.flatMap((task) => showApproval(task) ?? []), nextCursor: toCursor(next), total };
      },
    }),
    endpoint({
      name: 'may_approve_task',
      method: 'GET',
      path: 'tasks/{id}/may-approve',
      summary: 'Ask whether you may give an approval',
      query: decision.pick({ approvalId: true }),
      async serve({ access, id, query }) {
        const { approvalId } = query();
        return { refusal: (await engine.tasks(access).whyNotApprove(id, approvalId)) ?? null };
      },
    }),
    decide('approve'),
    decide('deny'),
    endpoint({
      name: 'partition_events',
      method: 'GET',
      path: 'events',
      summary: "Follow the partition's status changes",
      async serve(call) {
        const stream = openStream(call);
        send(stream, { event: 'ready', data: {} });
        const stop = engine
          .tasks(call.access)
          .watchStatuses((task) =>
            send(stream, { event: 'status', data: { task: showSummary(task), approval: showApproval(task) } }),
          );
        stream.onClose(stop);
      },
    }),
  ];
}

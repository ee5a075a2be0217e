import { DaemonError, type TaskView, validTraceparent } from '@a2a-gateway/engine';
import type { CallToolResult, ServerContext, Tool } from '@modelcontextprotocol/server';
import { declaresTasksExtension } from '@modelcontextprotocol/server/ext/tasks';
import { z } from 'zod';
import { type Caller, explain } from './caller.ts';
import { shorten } from './shorten.ts';
import { callNext, showTask } from './show-task.ts';
import { answerRequest, toMcpTask } from './task-store.ts';
import { waitFor } from './wait-for.ts';

interface ServedTool {
  listing: Omit<Tool, 'name'>;
  call(caller: Caller, given: unknown, context: ServerContext): Promise<CallToolResult>;
}

/** Models often send null or "" for an argument that they mean to leave out. */
function optional<T>(schema: z.ZodType<T>, description: string): z.ZodType<T | undefined> {
  return z
    .preprocess(
      (value) => (value === '' || value === null ? undefined : value),
      schema.optional().describe(description),
    )
    .optional();
}

function listed(input: z.ZodType, listing: Omit<Tool, 'name' | 'inputSchema'>): ServedTool['listing'] {
  const { $schema: _dialect, ...inputSchema } = z.toJSONSchema(input);
  return { ...listing, inputSchema: inputSchema as Tool['inputSchema'] };
}

function parse<T>(input: z.ZodType<T>, given: unknown): T {
  const { data, error } = input.safeParse(given);
  if (!error) return data;
  throw new DaemonError('invalid-request', shorten(`The arguments are wrong:\n${z.prettifyError(error)}`, 1_000));
}

/** Even a refusal for want of memory names the task, which the caller may not know yet. */
async function resultOf(caller: Caller, task: TaskView): Promise<CallToolResult> {
  const result = showTask(task, caller.approvalUrl(task.id));
  try {
    await caller.reserve(result);
    return result;
  } catch (error) {
    const text = `${explain(caller, error)} Then ${callNext('get_task', { task_id: task.id })}.`;
    return { isError: true, content: [{ type: 'text', text }] };
  }
}

const delegationKey = 'a2a-gateway/delegation';
const words = z.string().regex(/\S/, 'must not be empty');
const taskId = z.string().describe('From an earlier result.');

const askInput = z.strictObject({
  message: words.describe('What the agent should do. It sees nothing else of your conversation.'),
  context_id: optional(z.string(), 'From an earlier result, to continue that conversation.'),
  request_id: optional(
    z.string(),
    'Any new, unique text. The same call with the same request_id joins the first task.',
  ),
});
const askListing = listed(askInput, { annotations: { openWorldHint: true } });

export function askTool(agentId: string): ServedTool {
  return {
    listing: askListing,
    async call(caller, given, context) {
      const { message: text, context_id: contextId, request_id: messageId } = parse(askInput, given);
      const traceparent = validTraceparent(context.mcpReq._meta?.traceparent ?? caller.traceparent);
      // A client that serves many tasks over one connection can set only `_meta` for each call. The engine checks it.
      const delegation = (context.mcpReq._meta?.[delegationKey] as string | undefined) ?? caller.delegation;
      const request = { agentId, text, contextId, messageId, traceparent, delegation, neverDecides: true };
      if (declaresTasksExtension(context)) {
        const created = { resultType: 'task', content: [], ...toMcpTask(await caller.tasks.send(request)) };
        return created;
      }
      // First, so that a partition at its limit of streams starts nothing.
      caller.openStream();
      const task = await waitFor(caller, context, await caller.tasks.stream(request));
      // Nobody has the task's id, and without a request id a repeat would start the work a second time.
      if (caller.hasCanceled() && messageId === undefined) await caller.tasks.cancel(task.id);
      return resultOf(caller, task);
    },
  };
}

const getInput = z.strictObject({
  task_id: taskId,
  seen_approval: optional(
    z.string(),
    'An approval that you have shown to the user. The call waits for their decision.',
  ),
  wait_seconds: optional(z.number().min(0), 'At most how long to wait. Leave it out to wait as long as is safe.'),
});

const getTask: ServedTool = {
  listing: listed(getInput, {
    title: 'Get a task',
    description: 'Waits until a task ends or needs input, and gives its answer or state. It never changes the task.',
    annotations: { readOnlyHint: true, openWorldHint: false },
  }),
  async call(caller, given, context) {
    const { task_id, seen_approval: seenApproval, wait_seconds = Infinity } = parse(getInput, given);
    const subscription = await caller.tasks.subscribe(task_id);
    return resultOf(caller, await waitFor(caller, context, subscription, { seenApproval, ms: wait_seconds * 1000 }));
  },
};

const answerInput = z.strictObject({
  task_id: taskId,
  text: words.describe('The answer.'),
  question_id: optional(z.string(), 'From the result that showed the question, so that no later one gets this answer.'),
});

const answerQuestion: ServedTool = {
  listing: listed(answerInput, {
    title: 'Answer a question',
    description: "Answers an agent's question, and waits as get_task does. It cannot approve or deny an action.",
    annotations: { openWorldHint: true },
  }),
  async call(caller, given, context) {
    const { task_id, text, question_id } = parse(answerInput, given);
    const { pause, status } = await caller.tasks.get(task_id);
    const questionId = question_id ?? (pause?.kind === 'question' ? pause.id : undefined);
    if (questionId === undefined) {
      const cause = pause ? 'waits for approval, which only a person can give' : `is ${status}, and asks nothing`;
      throw new DaemonError('message-refused', `The task ${cause}. Nothing was sent.`);
    }
    caller.openStream();
    const subscription = await caller.tasks.stream(answerRequest(task_id, questionId, text));
    return resultOf(caller, await waitFor(caller, context, subscription));
  },
};

const cancelInput = z.strictObject({ task_id: taskId });

const cancelTask: ServedTool = {
  listing: listed(cancelInput, {
    title: 'Cancel a task',
    description: 'Stops a task, and withdraws any approval that it waits for. What it has already done stays done.',
    annotations: { destructiveHint: true, idempotentHint: true, openWorldHint: false },
  }),
  async call(caller, given) {
    const task = await caller.tasks.cancel(parse(cancelInput, given).task_id);
    // Without the output so far, the reply is small enough that it is never refused.
    return { ...showTask({ ...task, answer: '', artifacts: [], decisions: [] }), isError: false };
  },
};

export const taskTools: Readonly<Record<string, ServedTool>> = {
  get_task: getTask,
  answer_question: answerQuestion,
  cancel_task: cancelTask,
};

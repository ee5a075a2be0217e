import { type Command, Option } from 'commander';
import { type Approval, isFinal, statuses, type Task, type TaskSummary } from '../api-types.ts';
import { count, examples } from '../arguments.ts';
import { connect, type Session } from '../connect.ts';
import { CliError } from '../exit.ts';
import { exitCodeOf, followTask, taskOf } from '../follow-task.ts';
import { type GatewayClient, path } from '../gateway-client.ts';
import { LineReader } from '../line-reader.ts';
import { describeArtifact, showApproval, showOutcome, TaskPrinter } from '../task-printer.ts';
import { print, printJson, printTable, remark, safeLine, safeText } from '../terminal.ts';

interface ListOptions {
  status?: string;
  agent?: string;
  context?: string;
  approvals?: boolean;
  limit: number;
}

async function readPages<T>(
  client: GatewayClient,
  kind: 'tasks' | 'approvals',
  options: ListOptions,
): Promise<{ items: T[]; total: number }> {
  const filter = { status: options.status, agentId: options.agent, contextId: options.context };
  const query = new URLSearchParams(Object.entries(filter).filter((entry): entry is [string, string] => !!entry[1]));
  const items: T[] = [];
  for (;;) {
    query.set('limit', String(Math.min(100, options.limit - items.length)));
    const page = await client.api<Record<typeof kind, T[]> & { nextCursor: string | null; total: number }>(
      `/${kind}?${query}`,
    );
    items.push(...page[kind]);
    if (!page.nextCursor || items.length >= options.limit) return { items, total: page.total };
    query.set('cursor', page.nextCursor);
  }
}

async function listApprovals({ client, json }: Session, options: ListOptions): Promise<void> {
  const { items: approvals, total } = await readPages<Approval>(client, 'approvals', options);
  if (json) return printJson({ approvals, total });
  const rows = approvals.map((each) => [each.taskId, each.id, each.agentId, each.caller, each.expiresAt, each.action]);
  printTable(['TASK', 'APPROVAL', 'AGENT', 'CALLER', 'LAPSES', 'ACTION'], rows);
  if (total > approvals.length) remark(`${approvals.length} of ${total}. --limit shows more.`);
}

async function list(options: ListOptions, command: Command): Promise<void> {
  const session = await connect(command);
  if (options.approvals) return listApprovals(session, options);
  const { items: tasks, total } = await readPages<TaskSummary>(session.client, 'tasks', options);
  if (session.json) return printJson({ tasks, total });
  const rows = tasks.map((each) => [
    each.id,
    each.status,
    each.agentId,
    each.caller,
    each.updatedAt,
    each.preview.slice(0, 40),
  ]);
  printTable(['ID', 'STATUS', 'AGENT', 'CALLER', 'UPDATED', 'PROMPT'], rows);
  if (total > tasks.length) remark(`${tasks.length} of ${total}. --limit shows more.`);
}

async function get(id: string, _: unknown, command: Command): Promise<void> {
  const { client, json, suggest } = await connect(command);
  const task = await client.api<Task>(path`/tasks/${id}`);
  if (json) return printJson(task);
  const fields = [
    ['Task', task.id],
    ['Status', task.status],
    ['Reason', task.reason],
    ['Agent', task.agentId],
    ['Caller', task.caller],
    ['Context', task.contextId],
    ['Created', task.createdAt],
    ['Prompt', task.preview],
    ...task.decisions.map(({ action, outcome, by, reason }) => [
      'Decision',
      `${outcome}${by ? ` by ${by}` : ''}${reason ? ` (${reason})` : ''}: ${action}`,
    ]),
  ];
  for (const [name, value] of fields) if (value) print(`${name?.padEnd(9)}${safeLine(value)}`);
  if (task.answer) print(`\n${safeText(task.answer)}`);
  for (const artifact of task.artifacts) print(describeArtifact(artifact));
  if (!isFinal(task)) showOutcome(task, suggest);
}

async function watch(id: string, _: unknown, command: Command): Promise<void> {
  const { client, json, suggest } = await connect(command);
  const printer = new TaskPrinter();
  for await (const event of followTask(client, id)) {
    const task = taskOf(event);
    if (json) printJson(event);
    else printer.show(event);
    if (task && !json) showOutcome(task, suggest);
    if (task && isFinal(task)) process.exitCode = exitCodeOf(task);
  }
}

function report({ json }: Session, task: Task, verb: string): void {
  if (json) printJson(task);
  else print(`${verb}. Task ${safeLine(task.id)} is ${task.status}.`);
}

async function cancel(id: string, _: unknown, command: Command): Promise<void> {
  const session = await connect(command);
  report(session, await session.client.api<Task>(path`/tasks/${id}/cancel`, { method: 'POST' }), 'Canceled');
}

/** An approval's id ties a yes to one action. Without it, the action is shown first. */
async function pendingApprovalId({ client, suggest }: Session, id: string, verb: 'approve' | 'deny'): Promise<string> {
  const { approval, status } = await client.api<Task>(path`/tasks/${id}`);
  if (!approval) throw new CliError('failed', `The task is ${status}, and is not waiting for an approval.`);
  if (verb === 'deny') return approval.id;
  showApproval(approval);
  if (!process.stdin.isTTY)
    throw new CliError('usage', `To approve this action, name it: ${suggest('tasks', verb, id, approval.id)}`);
  using input = new LineReader();
  if (/^y(es)?$/i.test((await input.ask('Approve? [y/N] '))?.trim() ?? '')) return approval.id;
  throw new CliError('waiting', 'Nothing was approved. The task still waits.');
}

function addDecision(tasks: Command, verb: 'approve' | 'deny'): void {
  tasks
    .command(verb)
    .description(`${verb} the action that a task waits on`)
    .argument('<task>')
    .argument(
      '[approval]',
      verb === 'approve' ? 'without it, the action is shown and you are asked' : 'default: the pending one',
    )
    .option('--reason <text>', 'kept with the decision')
    .addHelpText('after', examples(`a2a-gateway tasks ${verb} $TASK $APPROVAL --reason "Checked with Dana"`))
    .action(async (id: string, given: string | undefined, { reason }: { reason?: string }, command: Command) => {
      const session = await connect(command);
      const body = { approvalId: given ?? (await pendingApprovalId(session, id, verb)), reason };
      const task = await session.client.api<Task>(path`/tasks/${id}/${verb}`, { body });
      report(session, task, verb === 'approve' ? 'Approved' : 'Denied');
    });
}

export function addTasks(program: Command): void {
  const tasks = program
    .command('tasks')
    .description('list, follow, cancel and approve tasks')
    .addHelpText(
      'after',
      examples(
        'a2a-gateway tasks list --status failed',
        'a2a-gateway tasks list --approvals',
        'a2a-gateway tasks watch $TASK',
      ),
    );
  tasks
    .command('list')
    .description('list tasks, the latest change first')
    .addOption(new Option('--status <status>', 'only tasks in this state').choices(statuses))
    .option('-a, --agent <id>', "only this agent's")
    .option('--context <id>', "only this conversation's")
    .addOption(
      new Option('--approvals', 'list the pending approvals instead').conflicts(['status', 'agent', 'context']),
    )
    .option('--limit <count>', 'how many', count, 20)
    .action(list);
  tasks.command('get').description('show a task, its decisions and its answer').argument('<task>').action(get);
  tasks
    .command('watch')
    .description('follow a task until it ends; Ctrl-C leaves it running')
    .argument('<task>')
    .action(watch);
  tasks.command('cancel').description("cancel a task, and stop its agent's run").argument('<task>').action(cancel);
  addDecision(tasks, 'approve');
  addDecision(tasks, 'deny');
}

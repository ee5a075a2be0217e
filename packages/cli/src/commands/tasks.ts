import { type Command, Option } from 'commander';
import type { Paged, PageQuery, ParentTask, RelatedTask, Status, Task } from '../api.ts';
import { count, examples } from '../arguments.ts';
import { CliError } from '../exit.ts';
import { exitCodeOf, followTask, taskOf } from '../follow-task.ts';
import type { Host } from '../host.ts';
import { LineReader } from '../line-reader.ts';
import { connected, type Session } from '../session.ts';
import { describeArtifact, showApproval, showOutcome, TaskPrinter } from '../task-printer.ts';
import { isFinal, statuses } from '../task-status.ts';
import { print, printJson, printTable, remark, safeLine, safeText } from '../terminal.ts';

interface ListOptions {
  status?: Status;
  agent?: string;
  context?: string;
  approvals?: boolean;
  limit: number;
}

async function readPages<Page extends Paged, Item>(
  limit: number,
  read: (query: PageQuery) => Promise<Page>,
  itemsOf: (page: Page) => Item[],
): Promise<{ items: Item[]; total: number }> {
  const items: Item[] = [];
  let cursor: string | undefined;
  for (;;) {
    const page = await read({ limit: Math.min(100, limit - items.length), cursor });
    items.push(...itemsOf(page));
    if (!page.nextCursor || items.length >= limit) return { items, total: page.total };
    cursor = page.nextCursor;
  }
}

async function listApprovals({ client, json }: Session, options: ListOptions): Promise<void> {
  const { items: approvals, total } = await readPages(
    options.limit,
    (query) => client.api('GET approvals', { query }),
    (page) => page.approvals,
  );
  if (json) return printJson({ approvals, total });
  const rows = approvals.map((each) => [each.taskId, each.id, each.agentId, each.caller, each.expiresAt, each.action]);
  printTable(['TASK', 'APPROVAL', 'AGENT', 'CALLER', 'LAPSES', 'ACTION'], rows);
  if (total > approvals.length) remark(`${approvals.length} of ${total}. --limit shows more.`);
}

async function list(session: Session, options: ListOptions): Promise<void> {
  if (options.approvals) return listApprovals(session, options);
  const filter = { status: options.status, agentId: options.agent, contextId: options.context };
  const { items: tasks, total } = await readPages(
    options.limit,
    (query) => session.client.api('GET tasks', { query: { ...filter, ...query } }),
    (page) => page.tasks,
  );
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

function byWhom(who: string | null): string {
  return who ? ` by ${who}` : '';
}

function describeRelated({ taskId, local }: RelatedTask): string {
  return local ? taskId : `${taskId} (elsewhere)`;
}

function describeParent(parent: ParentTask): string {
  const origin = parent.firstCaller === undefined ? '' : `, said to be for ${parent.firstCaller}`;
  return `${describeRelated(parent)} of ${parent.agentId}, depth ${parent.depth}${origin}`;
}

async function get({ client, json, suggest }: Session, id: string): Promise<void> {
  const task = await client.api('GET tasks/{id}', { id });
  if (json) return printJson(task);
  const fields = [
    ['Task', task.id],
    ['Status', task.status],
    ['Reason', task.reason],
    ['Agent', task.agentId],
    ['Caller', task.caller],
    ['Context', task.contextId],
    ['Parent', task.parent && describeParent(task.parent)],
    ...(task.children ?? []).map((child) => ['Child', describeRelated(child)]),
    ['Created', task.createdAt],
    ['Prompt', task.preview],
    ...task.decisions.map(({ action, outcome, withdrawn, rule, approvedBy, by = null, reason }) => [
      'Decision',
      `${withdrawn ? 'withdrawn' : outcome}${byWhom(rule === undefined ? (approvedBy?.join(', ') ?? by) : `rule ${rule + 1}`)}${reason ? ` (${reason})` : ''}: ${action}`,
    ]),
  ];
  for (const [name, value] of fields) if (value) print(`${name?.padEnd(9)}${safeLine(value)}`);
  if (task.answer) print(`\n${safeText(task.answer)}`);
  for (const artifact of task.artifacts) print(describeArtifact(artifact));
  if (!isFinal(task)) showOutcome(task, suggest);
}

async function watch({ client, json, suggest }: Session, id: string): Promise<void> {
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

async function cancel(session: Session, id: string): Promise<void> {
  report(session, await session.client.api('POST tasks/{id}/cancel', { id }), 'Canceled');
}

/** An approval's id ties a yes to one action. Without it, the action is shown first. */
async function pendingApprovalId({ client, suggest }: Session, id: string, verb: 'approve' | 'deny'): Promise<string> {
  // It reads from the start, so that what is typed while the task is fetched can be discarded.
  using input = verb === 'approve' && process.stdin.isTTY ? new LineReader() : undefined;
  const { approval, status } = await client.api('GET tasks/{id}', { id });
  if (!approval) throw new CliError('failed', `The task is ${status}, and is not waiting for an approval.`);
  if (verb === 'deny') return approval.id;
  showApproval(approval);
  if (!input)
    throw new CliError('usage', `To approve this action, name it: ${suggest('tasks', verb, id, approval.id)}`);
  input.questionShown();
  if (/^y(es)?$/i.test((await input.ask('Approve? [y/N] '))?.trim() ?? '')) return approval.id;
  throw new CliError('waiting', 'Nothing was approved. The task still waits.');
}

function addDecision(tasks: Command, host: Host, verb: 'approve' | 'deny'): void {
  async function decide(
    session: Session,
    id: string,
    given: string | undefined,
    options: { reason?: string },
  ): Promise<void> {
    const body = { approvalId: given ?? (await pendingApprovalId(session, id, verb)), reason: options.reason };
    const task = await session.client.api(`POST tasks/{id}/${verb}`, { id, body });
    const needsMore = task.approval?.id === body.approvalId;
    report(
      session,
      task,
      needsMore ? 'Your approval is counted, and it needs more' : verb === 'approve' ? 'Approved' : 'Denied',
    );
  }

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
    .action(connected(host, decide));
}

export function addTasks(program: Command, host: Host): void {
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
    .action(connected(host, list));
  tasks
    .command('get')
    .description('show a task, its decisions and its answer')
    .argument('<task>')
    .action(connected(host, get));
  tasks
    .command('watch')
    .description('follow a task until it ends; Ctrl-C leaves it running')
    .argument('<task>')
    .action(connected(host, watch));
  tasks
    .command('cancel')
    .description("cancel a task, and stop its agent's run")
    .argument('<task>')
    .action(connected(host, cancel));
  addDecision(tasks, host, 'approve');
  addDecision(tasks, host, 'deny');
}

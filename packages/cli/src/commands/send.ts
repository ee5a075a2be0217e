import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { examples, repeated } from '../arguments.ts';
import { chooseAgent } from '../choose-agent.ts';
import { CliError, exitCodes } from '../exit.ts';
import { exitCodeOf, followTask, taskOf } from '../follow-task.ts';
import type { Host } from '../host.ts';
import { readAttachment } from '../read-attachment.ts';
import { connected, type Session } from '../session.ts';
import { showOutcome, TaskPrinter } from '../task-printer.ts';
import { isFinal } from '../task-status.ts';
import { printJson, remark } from '../terminal.ts';

interface SendOptions {
  agent?: string;
  context?: string;
  task?: string;
  file?: string[];
  stream?: boolean;
}

/** A "yes" that was meant for a question would approve an action that nobody has seen. */
async function agentOfTask({ client, suggest }: Session, id: string, answer: string): Promise<string> {
  const task = await client.api('GET tasks/{id}', { id });
  const [word = '', approvalId] = answer.trim().toLowerCase().split(/\s+/);
  if (!task.approval || ['deny', 'no'].includes(word) || approvalId === task.approval.id) return task.agentId;
  showOutcome(task, suggest);
  throw new CliError('waiting', 'Nothing was sent: the task waits for an approval, not for an answer.');
}

async function send(session: Session, words: string[], options: SendOptions): Promise<void> {
  const { client, json, suggest } = session;
  const files = await Promise.all((options.file ?? []).map(readAttachment));
  const prompt = words.length > 0 || process.stdin.isTTY ? words.join(' ') : await readAll(process.stdin);
  if (prompt.trim() === '' && files.length === 0)
    throw new CliError('usage', 'Give a prompt, as arguments or on standard input.');
  const agentId = options.task
    ? await agentOfTask(session, options.task, prompt)
    : (await chooseAgent(client, options.agent)).id;
  // A backend may revise what it streamed, so a pipe gets only the final answer.
  const stream = options.stream ?? (process.stdout.isTTY && !json);

  const started = client.send(agentId, prompt, { contextId: options.context, taskId: options.task, files });
  let interrupted = false;
  process.once('SIGINT', () => {
    interrupted = true;
    started
      .then((id) => client.api('POST tasks/{id}/cancel', { id }))
      .catch((error: Error) => remark(`The task could not be canceled: ${error.message}`, 'red'));
  });

  const printer = new TaskPrinter();
  for await (const event of followTask(client, await started)) {
    const task = taskOf(event);
    const isLast = task && (isFinal(task) || (task.status === 'input-required' && !interrupted));
    if (json && (stream || isLast)) printJson(stream ? event : task);
    else if (stream || isLast) printer.show(event);
    if (!isLast) continue;
    if (!json) showOutcome(task, suggest);
    process.exitCode = interrupted ? exitCodes.interrupted : exitCodeOf(task);
    return;
  }
}

export function addSend(program: Command, host: Host): void {
  program
    .command('send')
    .description('send one prompt and print the answer; Ctrl-C cancels the task')
    .argument('[prompt...]', 'default: standard input')
    .option('-a, --agent <id>', "default: the gateway's default agent")
    .option('--context <id>', 'continue this conversation')
    .option('--task <id>', "answer this task's question")
    .option('-f, --file <path>', 'send this file too; may be repeated', repeated)
    .option('--stream', 'print the answer as it arrives (the default in a terminal)')
    .option('--no-stream', 'print only the final answer')
    .addHelpText(
      'after',
      examples(
        'a2a-gateway send --agent demo Hello',
        'a2a-gateway send --file orders.csv Which order is the largest',
        'git diff | a2a-gateway send --context review-7 --json',
      ),
    )
    .action(connected(host, send));
}

import { text as readAll } from 'node:stream/consumers';
import type { Command } from 'commander';
import { examples } from '../arguments.ts';
import { chooseAgent } from '../choose-agent.ts';
import { CliError, exitCodes } from '../exit.ts';
import { exitCodeOf, followTask, taskOf } from '../follow-task.ts';
import type { Host } from '../host.ts';
import { connected, type Session } from '../session.ts';
import { showOutcome, TaskPrinter } from '../task-printer.ts';
import { isFinal } from '../task-status.ts';
import { printJson, remark } from '../terminal.ts';

interface SendOptions {
  agent?: string;
  context?: string;
  task?: string;
  stream?: boolean;
}

async function send({ client, json, suggest }: Session, words: string[], options: SendOptions): Promise<void> {
  const prompt = words.length > 0 || process.stdin.isTTY ? words.join(' ') : await readAll(process.stdin);
  if (prompt.trim() === '') throw new CliError('usage', 'Give a prompt, as arguments or on standard input.');
  const agentId = options.task
    ? (await client.api('GET tasks/{id}', { id: options.task })).agentId
    : (await chooseAgent(client, options.agent)).id;
  // A backend may revise what it streamed, so a pipe gets only the final answer.
  const stream = options.stream ?? (process.stdout.isTTY && !json);

  const started = client.send(agentId, prompt, { contextId: options.context, taskId: options.task });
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
    .option('--stream', 'print the answer as it arrives (the default in a terminal)')
    .option('--no-stream', 'print only the final answer')
    .addHelpText(
      'after',
      examples('a2a-gateway send --agent demo Hello', 'git diff | a2a-gateway send --context review-7 --json'),
    )
    .action(connected(host, send));
}

import { randomUUID } from 'node:crypto';
import type { Command } from 'commander';
import type { Task } from '../api.ts';
import { examples } from '../arguments.ts';
import { chooseAgent } from '../choose-agent.ts';
import { CliError, exitCodes, messageOf } from '../exit.ts';
import { exitCodeOf, followTask, taskOf } from '../follow-task.ts';
import type { Host } from '../host.ts';
import { LineReader } from '../line-reader.ts';
import { connected, type Session } from '../session.ts';
import { showDecisionCommands, showOutcome, TaskPrinter } from '../task-printer.ts';
import { isFinal } from '../task-status.ts';
import { printJson, remark, safeLine, safeText } from '../terminal.ts';

interface Chat extends Session {
  input: LineReader;
  agentId: string;
}

const complain = (error: unknown): void => remark(safeText(messageOf(error)), 'red');

/** Asks the person what a paused task needs. It returns false if the input has ended. */
async function answerPause(
  { client, input, agentId, suggest }: Chat,
  task: Task,
  withdrawn: AbortSignal,
): Promise<boolean> {
  const { id, approval } = task;
  input.questionShown();
  for (;;) {
    const line = (await input.ask(approval ? 'Approve? [y/n] ' : 'answer> ', withdrawn))?.trim();
    if (line === undefined) return withdrawn.aborted;
    // Only a bare yes approves: "yes, but not in /etc" is not consent to the action shown.
    const [, yes, no, reason] = /^(?:(y|yes|approve)|(n|no|deny)(?:[\s,]+(.*))?)$/i.exec(line) ?? [];
    if (approval && yes && input.wasWrittenAhead) {
      // The rest of such a script counts on the approval, and may well hold another yes.
      input.close();
      remark('That yes was written before the action was shown, so nothing was approved. The task waits:', 'red');
      showDecisionCommands(approval, suggest);
      return false;
    }
    if (approval && (yes || no)) {
      await client.api(`POST tasks/{id}/${yes ? 'approve' : 'deny'}`, {
        id,
        body: { approvalId: approval.id, reason },
      });
      return true;
    }
    if (!approval && line !== '') {
      await client.send(agentId, line, { taskId: id });
      return true;
    }
    if (approval) remark('Type y to approve, or n and optionally a reason.');
  }
}

/** Follows a task to its end. The stream is read during a pause too, since it may lapse or be answered elsewhere. */
async function converse(chat: Chat, taskId: string): Promise<Task | undefined> {
  const printer = new TaskPrinter();
  const events = followTask(chat.client, taskId);
  const inputEnded = Promise.withResolvers<undefined>();
  let task: Task | undefined;
  let asking: AbortController | undefined;

  function ask(paused: Task): void {
    const question = new AbortController();
    asking = question;
    answerPause(chat, paused, question.signal)
      .finally(() => {
        if (asking === question) asking = undefined;
      })
      .then(
        (goesOn) => goesOn || inputEnded.resolve(undefined),
        (error: unknown) => {
          complain(error);
          remark('Waiting for someone else to answer. Ctrl-C cancels the task.');
          showOutcome(paused, chat.suggest);
        },
      );
  }

  try {
    for (;;) {
      const next = await Promise.race([events.next(), inputEnded.promise]);
      if (!next || next.done) return task;
      const update = taskOf(next.value);
      const changed =
        update &&
        (update.updatedAt !== task?.updatedAt ||
          update.status !== task.status ||
          update.approval?.id !== task.approval?.id);
      if (changed && asking) {
        asking.abort();
        asking = undefined;
        remark('\nThat no longer needs an answer.');
      }
      if (chat.json) printJson(next.value);
      else printer.show(next.value);
      if (!changed) continue;
      task = update;
      showOutcome(task);
      if (task.status === 'input-required') ask(task);
    }
  } finally {
    asking?.abort();
    printer.endLine();
  }
}

async function chat(session: Session, options: { agent?: string; context?: string }): Promise<void> {
  const { client } = session;
  const { id: agentId } = await chooseAgent(client, options.agent);
  using input = new LineReader();
  let contextId = options.context ?? randomUUID();
  remark(`Chatting with ${safeLine(agentId)}. Ctrl-C cancels an answer, /new starts afresh, /exit or Ctrl-D leaves.`);

  let running: Promise<string> | undefined;
  process.on('SIGINT', () => {
    if (!running) {
      remark('');
      process.exit(exitCodes.interrupted);
    }
    running.then((id) => client.api('POST tasks/{id}/cancel', { id })).catch(complain);
    running = undefined;
  });

  for (;;) {
    const line = (await input.ask('you> '))?.trim();
    if (line === undefined || line === '/exit') return;
    if (line === '/new') contextId = randomUUID();
    if (line === '' || line === '/new') continue;
    try {
      running = client.send(agentId, line, { contextId });
      const task = await converse({ ...session, input, agentId }, await running);
      // A person has seen how each turn went; a script has only the exit code.
      if (task && task.status !== 'completed' && (!isFinal(task) || !process.stdin.isTTY))
        process.exitCode = exitCodeOf(task);
    } catch (error) {
      if (!(error instanceof CliError) || !process.stdin.isTTY) throw error;
      complain(error);
    }
    running = undefined;
  }
}

export function addChat(program: Command, host: Host): void {
  program
    .command('chat')
    .description('talk to an agent, with live answers and approval prompts')
    .option('-a, --agent <id>', "default: the gateway's default agent")
    .option('--context <id>', 'continue this conversation')
    .addHelpText('after', examples('a2a-gateway chat --agent demo', 'a2a-gateway chat --partition a2a#acme'))
    .action(connected(host, chat));
}

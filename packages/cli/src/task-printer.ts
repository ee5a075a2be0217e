import { textOf } from '@a2a-gateway/handler';
import type { Approval, Artifact, Progress, Task, TaskEvent } from './api.ts';
import type { Session } from './session.ts';
import { isFinal } from './task-status.ts';
import { print, remark, safeLine, safeText, shellWord } from './terminal.ts';

export function showApproval(approval: Approval): void {
  const { description, action, tool, caller, agentId, expiresAt } = approval;
  remark(`Approval needed: ${safeLine(description)}`, 'bold');
  remark(`  Action: ${safeLine(action)}`, 'bold');
  if (tool !== undefined) remark(`  Tool: ${safeLine(tool)}`);
  if (approval.arguments !== undefined) remark(`  Arguments: ${safeLine(JSON.stringify(approval.arguments))}`);
  const { approvers = 1, approvedBy = [] } = approval;
  if (approvers > 1) remark(safeLine(`  It needs ${approvers} approvers. So far: ${approvedBy.join(', ') || 'none'}.`));
  remark(safeLine(`  Asked by ${agentId} for ${caller}. It lapses at ${expiresAt}.`));
}

export function showDecisionCommands({ taskId, id }: Approval, suggest: Session['suggest']): void {
  remark(`  ${suggest('tasks', 'approve', taskId, id)}\n  ${suggest('tasks', 'deny', taskId, id)}`);
}

/** Says why a task is not going on, and what would move it. */
export function showOutcome(task: Task, suggest?: Session['suggest']): void {
  const { id, status, reason, approval, question } = task;
  if (approval) {
    showApproval(approval);
    if (suggest) showDecisionCommands(approval, suggest);
  } else if (question) {
    remark(`The agent asks: ${safeText(textOf(question))}`, 'bold');
    if (suggest) remark(`  ${suggest('send', 'your answer')} --task ${shellWord(id)}`);
  } else if (isFinal(task) && status !== 'completed') {
    remark(
      `The task ${status === 'failed' ? status : `was ${status}`}${reason ? `: ${safeText(reason)}` : '.'}`,
      'red',
    );
  }
}

export function describeArtifact({ id, name, parts }: Artifact): string {
  const files = parts.flatMap((part) => (part.type === 'file' ? `(${part.filename ?? part.mediaType})` : []));
  return `[artifact ${safeLine(name ?? id)}] ${safeText([textOf(parts), ...files].join(' ').trim())}`;
}

function describeProgress(progress: Progress): string | undefined {
  if (progress.kind !== 'tool') return progress.detail && `[${safeLine(progress.detail)}]`;
  return safeLine(`[${progress.tool} ${progress.status}${progress.detail ? `: ${progress.detail}` : ''}]`);
}

/** Prints an answer as it grows. What is printed cannot be taken back, so a rewritten answer is shown again at the end. */
export class TaskPrinter {
  #answer = '';
  #shown = '';
  #growsFromShown = true;
  #midLine = false;
  /** The first half of a character that a backend split between two tokens. */
  #held = '';
  readonly #artifacts = new Set<string>();

  show({ event, data }: TaskEvent): void {
    if (event === 'text') this.#append(data.text);
    else if (event === 'replace') this.#replace(data.answer);
    else if (event === 'artifact') this.#showArtifact(data);
    else if (event === 'progress') this.#remark(describeProgress(data));
    else if (event === 'snapshot' || event === 'status') this.#showTask(data);
  }

  endLine(): void {
    if (this.#midLine) print();
    this.#midLine = false;
  }

  #showTask(task: Task): void {
    this.#replace(task.answer);
    // Hermes' final answer is the last stretch of what it streamed, which needs no repeating.
    if (isFinal(task) && !this.#growsFromShown && !this.#shown.trimEnd().endsWith(task.answer.trim())) {
      this.endLine();
      remark('[The agent revised its answer.]');
      this.#write(task.answer);
    }
    for (const artifact of task.artifacts) this.#showArtifact(artifact);
    if (task.status !== 'working' && task.status !== 'submitted') this.endLine();
  }

  #showArtifact(artifact: Artifact): void {
    const text = describeArtifact(artifact);
    if (!this.#artifacts.has(text)) this.#remark(text);
    this.#artifacts.add(text);
  }

  #append(text: string): void {
    if (!this.#growsFromShown) {
      this.#replace(this.#answer + text);
      return;
    }
    this.#answer += text;
    this.#write(text);
  }

  #replace(answer: string): void {
    this.#answer = answer;
    this.#growsFromShown = answer.startsWith(this.#shown);
    if (this.#growsFromShown) this.#write(answer.slice(this.#shown.length));
  }

  #write(text: string): void {
    this.#shown += text;
    const [, whole = '', half = ''] = /^(.*?)([\ud800-\udbff]?)$/s.exec(this.#held + text) ?? [];
    this.#held = half;
    if (whole === '') return;
    process.stdout.write(safeText(whole));
    this.#midLine = !whole.endsWith('\n');
  }

  #remark(text: string | undefined): void {
    if (!text) return;
    if (process.stdout.isTTY) this.endLine();
    remark(text);
  }
}

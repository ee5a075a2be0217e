import { isFinal, type TaskPause, type TaskView } from '@a2a-gateway/engine';
import { type Artifact, type FilePart, type Part, textOf } from '@a2a-gateway/handler';
import type { CallToolResult, ContentBlock } from '@modelcontextprotocol/server';

export function callNext(tool: string, given: object): string {
  return `call ${tool} with ${JSON.stringify(given)}`;
}

/** What the model is to do about a task that has not ended. */
export function nextStep({ id: task_id, status, pause }: TaskView, approvalUrl?: string): string | undefined {
  if (isFinal(status)) return undefined;
  if (!pause) return `The task is still ${status}. To wait for it, ${callNext('get_task', { task_id })}.`;
  if (pause.kind === 'question')
    return `To answer, ${callNext('answer_question', { task_id, question_id: pause.id })} and your text.`;
  return (
    `Only a person can approve this, and no tool does. Show the user the action${approvalUrl ? ' and the link' : ''}. ` +
    `To wait for the decision, ${callNext('get_task', { task_id, seen_approval: pause.id })}.`
  );
}

export function describePause(pause: TaskPause, approvalUrl?: string): string {
  if (pause.kind === 'question') return `The agent asks: ${textOf(pause.parts)}`;
  // Before the agent's own words, which could imitate it.
  const where = approvalUrl ? ` Decide at ${approvalUrl}` : '';
  return `Approval ${pause.id} is needed.${where}\nReason: ${pause.description}\nAction: ${pause.action}`;
}

function fileBlock(file: FilePart, fallbackName: string): ContentBlock {
  const { mediaType: mimeType, filename: name = fallbackName } = file;
  if (file.url !== undefined) return { type: 'resource_link', uri: file.url, name, mimeType };
  // A handler may write the URL-safe alphabet, which MCP's clients refuse.
  const data = Buffer.from(file.base64, 'base64').toString('base64');
  const [type] = mimeType.split('/');
  if (type === 'image' || type === 'audio') return { type, data, mimeType };
  return {
    type: 'resource',
    resource: { uri: `attachment:${encodeURIComponent(name.toWellFormed())}`, mimeType, blob: data },
  };
}

function filesOf(parts: readonly Part[], name: string): ContentBlock[] {
  return parts.flatMap((part) => (part.type === 'file' ? [fileBlock(part, name)] : []));
}

function showPause(pause: TaskPause | undefined, url: string | undefined): object | undefined {
  if (pause?.kind !== 'approval') return pause && { question: { id: pause.id, text: textOf(pause.parts) } };
  const { id, description, action, tool } = pause;
  const expires_at = new Date(pause.expiresAt).toISOString();
  return { approval: { id, description, action, tool, arguments: pause.arguments, url, expires_at } };
}

/** Some clients give their model only the text, and others only the structured content, so each says it all. */
export function showTask(task: TaskView, approvalUrl?: string): CallToolResult {
  const { id, contextId, status, reason, pause } = task;
  // Half an answer would fill the model's context again with each call.
  const isResting = isFinal(status) || pause !== undefined;
  const [answer, artifacts]: [string, readonly Artifact[]] = isResting ? [task.answer, task.artifacts] : ['', []];
  const outputs = artifacts.map(({ id, name = id, parts }) => ({ name, text: textOf(parts) }));
  const refused = task.decisions
    .filter(({ outcome }) => outcome !== 'approved')
    .map(({ action, outcome, withdrawn, reason }) => ({ action, outcome: withdrawn ? 'withdrawn' : outcome, reason }));
  const next = nextStep(task, approvalUrl);
  const children = isResting ? task.children?.map(({ taskId }) => taskId) : undefined;

  const notes = [
    `task_id: ${id}\ncontext_id: ${contextId}\nstate: ${status}${reason ? `\nreason: ${reason}` : ''}`,
    ...refused.map(
      ({ action, outcome, reason }) => `Not approved (${outcome}${reason ? `: ${reason}` : ''}): ${action}`,
    ),
    task.parent && `parent_task_id: ${task.parent.taskId}`,
    children && `child_task_ids: ${children.join(', ')}`,
    pause && describePause(pause, approvalUrl),
    next,
  ];
  const texts = [
    answer,
    ...outputs.map(({ name, text }) => text && `${name}:\n${text}`),
    notes.filter(Boolean).join('\n\n'),
  ];
  return {
    content: [
      ...texts.filter(Boolean).map((text): ContentBlock => ({ type: 'text', text: text.toWellFormed() })),
      ...artifacts.flatMap(({ id, name = id, parts }) => filesOf(parts, name)),
      ...(pause?.kind === 'question' ? filesOf(pause.parts, 'question') : []),
    ],
    structuredContent: {
      ...{ task_id: id, context_id: contextId, state: status, reason, text: answer },
      parent_task_id: task.parent?.taskId,
      child_task_ids: children,
      artifacts: outputs.length > 0 ? outputs : undefined,
      not_approved: refused.length > 0 ? refused : undefined,
      ...showPause(pause, approvalUrl),
      next,
    },
    isError: isFinal(status) && status !== 'completed',
  };
}

import type { TaskPause, TaskView } from '@a2a-gateway/engine';
import { type HistoryMessage, type Part, textOf } from '@a2a-gateway/handler';

// What the gateway itself writes in a reply, and how it finds that again in the messages that a client sends back.

type Approval = TaskPause & { kind: 'approval' };

export const rule = '\n\n---\n\n';

/** What cannot be seen, would end the code block, or is a tag such as `<think>`, which chat apps act on even in code. */
const misleading =
  /[^\P{Cc}\n\t]|[\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}◁]|`(?=``)|~(?=~~)|<(?=[a-z/|!])/giu;

function asCodes(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

function headingOf({ kind, id }: TaskPause): string {
  return kind === 'approval' ? `**Approval ${id}.**` : `**Question ${id}.**`;
}

function describe(part: Part, taskId: string): string {
  if (part.type === 'text') return part.text;
  if (part.type === 'data') return `\`\`\`json\n${JSON.stringify(part.data, null, 2)}\n\`\`\``;
  const name = JSON.stringify(part.filename ?? part.mediaType);
  return part.url === undefined ? `The file ${name} is stored with task ${taskId}.` : `The file ${name}: ${part.url}`;
}

/** An approval that rules asked for is never the sender's to give, and one vote may not settle it. */
function howToDecide({ id, approvers, approvedBy = [] }: Approval, link: string | undefined): string {
  const [approve, deny] = [`\`approve ${id}\``, `\`deny ${id}\``];
  const inConsole = link === undefined ? '' : ` in [the console](<${link}>)`;
  if (approvers === undefined) return `Reply ${approve} or ${deny}${inConsole && `, or decide${inConsole}`}.`;
  const who = approvers === 1 ? 'Someone' : `${approvers} people`;
  const soFar = approvedBy.length === 0 ? '' : ` (${approvedBy.length} so far)`;
  return `${who} other than the sender must approve this${inConsole}${soFar}. Then reply ${approve} to read on, or reply ${deny} now.`;
}

/** The id comes before all that the agent wrote here, so markup that hides the start of the action hides the id too. */
function approvalNotice(pause: Approval, link: string | undefined): string {
  const { description, action } = pause;
  const exact = `${description}\n\n${action}`;
  const shown = exact.replace(misleading, asCodes);
  const warning = shown === exact ? '' : ' Characters that a chat could hide are shown as `\\u` codes.';
  return `${headingOf(pause)} ${howToDecide(pause, link)}${warning}\n\n\`\`\`text\n${shown}\n\`\`\``;
}

/** What follows the answer's text: the pause that the task waits at, or else its artifacts. */
export function closingOf({ id, pause, artifacts }: TaskView, link: string | undefined): string {
  const describeAll = (parts: readonly Part[]): string => parts.map((part) => describe(part, id)).join('\n\n');
  if (!pause) return describeAll(artifacts.flatMap(({ parts }) => parts));
  if (pause.kind === 'approval') return approvalNotice(pause, link);
  return `${headingOf(pause)} Your next message goes to task ${id}.\n\n${describeAll(pause.parts)}`;
}

/** The question that the last reply asked. It only says where to look: the engine checks it. */
export function questionAskedIn(
  history: readonly HistoryMessage[],
): { taskId: string; questionId: string } | undefined {
  // An answer that was refused stays in the chat, with no reply after it.
  const last = history.findLast(({ role }) => role === 'agent');
  if (!last) return undefined;
  const notice = /^\*\*Question (\w{6})\.\*\* Your next message goes to task (.{1,256})\.$/m;
  const [, questionId, taskId] = notice.exec(textOf(last.parts)) ?? [];
  return questionId && taskId ? { taskId, questionId } : undefined;
}

/** The start of the task's answer that the replies up to its pauses have shown. */
export function shownIn(history: readonly HistoryMessage[], { answer, changes }: TaskView): string {
  const replies = history.filter(({ role }) => role === 'agent').map(({ parts }) => textOf(parts));
  let length = 0;
  for (const heading of changes.flatMap(({ pause }) => (pause ? [headingOf(pause)] : []))) {
    const [reply = ''] = replies.findLast((text) => text.includes(heading))?.split(heading) ?? [];
    // Chat apps trim what they store.
    const text = reply.trim().replace(/---$/, '').trimEnd();
    const rest = answer.slice(length).trimStart();
    if (text && rest.startsWith(text)) length = answer.length - rest.length + text.length;
  }
  return answer.slice(0, length);
}

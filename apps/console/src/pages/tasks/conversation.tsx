import type { Message, Part, Task } from '@a2a-gateway/cli/api';
import type { ComponentChildren, VNode } from 'preact';
import { Markdown } from '../../ui/markdown.tsx';
import { Problem } from '../../ui/states.tsx';
import { useWorkspace } from '../../workspace/workspace.ts';
import { ArtifactView, Parts } from './task-parts.tsx';

/** Each message with the agent's text that came before it, and the text that follows the last. */
function cutAnswer({ messages, answer }: Task): { turns: { before: string; message: Message }[]; rest: string } {
  let start = 0;
  // Answers to approvals are shown as decisions.
  const turns = messages
    .filter(({ approvalId }) => approvalId === undefined)
    .map((message) => {
      const before = answer.slice(start, message.answerOffset ?? 0);
      start += before.length;
      return { before, message };
    });
  return { turns, rest: answer.slice(start) };
}

function Question({ parts }: { parts?: readonly Part[] | null }): VNode | null {
  if (!parts) return null;
  return (
    <div class="inset">
      <p class="heading">The agent asks</p>
      <Parts parts={parts} />
    </div>
  );
}

function AnswerText({ text, isGrowing }: { text: string; isGrowing?: boolean }): VNode | null {
  if (!text.trim() && !isGrowing) return null;
  return (
    <div class={isGrowing ? 'answer typing' : 'answer'}>
      <Markdown text={text} />
    </div>
  );
}

/** What was said in a task, in order. `children` close the agent's last reply. */
export function Conversation({ task, children }: { task: Task; children?: ComponentChildren }): VNode {
  const { me } = useWorkspace();
  const { turns, rest } = cutAnswer(task);
  return (
    <>
      {turns.map(({ before, message: { sender, parts, question } }) => (
        <>
          {(before.trim() || question) && (
            <div class="card reply stack">
              <AnswerText text={before} />
              <Question parts={question} />
            </div>
          )}
          <div class="said">
            {sender !== me.subject && <small>{sender}</small>}
            <Parts parts={parts} />
          </div>
        </>
      ))}
      <div class="card reply stack">
        <AnswerText text={rest} isGrowing={task.status === 'working' || task.status === 'submitted'} />
        {task.artifacts.map((artifact) => (
          <ArtifactView key={artifact.id} {...artifact} />
        ))}
        <Question parts={task.question ?? task.unanswered} />
        {task.status === 'failed' && <Problem message={task.reason} />}
        {task.status !== 'failed' && task.reason && (
          <p class="muted text" dir="auto">
            {task.reason}
          </p>
        )}
        {children}
      </div>
    </>
  );
}

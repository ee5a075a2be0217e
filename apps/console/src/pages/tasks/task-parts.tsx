import type { Part, Progress, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Badge, type Look } from '../../ui/badge.tsx';
import { Problem } from '../../ui/states.tsx';

const toolLooks: Record<string, Look> = {
  started: ['Started', 'neutral'],
  completed: ['Done', 'good'],
  failed: ['Failed', 'bad'],
};

/** A file's address is text too, since an agent chose it. Its content only ever downloads, as plain bytes. */
function PartView({ part }: { part: Part }): VNode {
  if (part.type === 'text') return <p class="text">{part.text}</p>;
  if (part.type === 'data') return <pre>{JSON.stringify(part.data, null, 2)}</pre>;
  const name = part.filename ?? 'file';
  return (
    <p class="text">
      {part.base64 === undefined ? (
        name
      ) : (
        <a download={name} href={`data:application/octet-stream;base64,${part.base64}`}>
          {name}
        </a>
      )}{' '}
      <span class="muted">
        {part.mediaType} {part.url}
      </span>
    </p>
  );
}

export function Parts({ parts }: { parts: readonly Part[] }): VNode {
  return (
    <>
      {parts.map((part, index) => (
        <PartView key={index} part={part} />
      ))}
    </>
  );
}

/** Answers to approvals are left out, because they are shown as decisions. */
export function spokenMessages({ messages }: Task): Task['messages'] {
  const isAnswer = (part: Part): boolean => part.type === 'data' && 'approval' in Object(part.data);
  return messages.filter(({ parts }, index) => index === 0 || !parts.every(isAnswer));
}

export function Answer({ task }: { task: Task }): VNode {
  const isRunning = task.status === 'working' || task.status === 'submitted';
  return (
    <>
      {(task.answer || isRunning) && <p class={isRunning ? 'text answer typing' : 'text answer'}>{task.answer}</p>}
      {task.artifacts.map(({ id, name, parts }) => (
        <div key={id} class="inset">
          <h3>{name ?? 'Artifact'}</h3>
          <Parts parts={parts} />
        </div>
      ))}
      {task.question && (
        <div class="inset">
          <h3>The agent asks</h3>
          <Parts parts={task.question} />
        </div>
      )}
      {task.status === 'failed' ? <Problem message={task.reason} /> : task.reason && <p class="muted">{task.reason}</p>}
    </>
  );
}

/** A bare note that the agent is reasoning tells the reader nothing. */
export function stepsOf({ progress }: Task): Progress[] {
  return progress.filter(({ kind, detail }) => kind === 'tool' || detail);
}

export function ProgressList({ progress }: { progress: Progress[] }): VNode {
  return (
    <ol class="progress">
      {progress.map((step, index) => (
        <li key={index}>
          <Badge look={(step.kind === 'tool' && toolLooks[step.status]) || [step.kind, 'neutral']} />
          <p class="text">
            {step.kind === 'tool' && <code>{step.tool}</code>} <span class="muted">{step.detail}</span>
          </p>
        </li>
      ))}
    </ol>
  );
}

import type { Artifact, Part, Progress, Task } from '@a2a-gateway/cli/api';
import type { VNode } from 'preact';
import { Badge, type Look } from '../../ui/badge.tsx';
import { Clamp } from '../../ui/clamp.tsx';
import { count } from '../../ui/count.ts';

const toolLooks: Record<string, Look> = {
  started: ['Started', 'neutral'],
  completed: ['Done', 'good'],
  failed: ['Failed', 'bad'],
};

/** A file's address is text too, since an agent chose it. Its content only ever downloads, as plain bytes. */
function PartView({ part }: { part: Part }): VNode {
  if (part.type === 'text') {
    return (
      <p class="text" dir="auto">
        {part.text}
      </p>
    );
  }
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
    <Clamp>
      {parts.map((part, index) => (
        <PartView key={index} part={part} />
      ))}
    </Clamp>
  );
}

export function ArtifactView({ name, description, parts }: Artifact): VNode {
  return (
    <div class="inset">
      <p class="heading" dir="auto">
        {name ?? 'Artifact'}
      </p>
      {description && (
        <p class="muted" dir="auto">
          {description}
        </p>
      )}
      <Parts parts={parts} />
    </div>
  );
}

/** A bare note that the agent is reasoning tells the reader nothing. */
function stepsOf({ progress }: Task): Progress[] {
  return progress.filter(({ kind, detail }) => kind === 'tool' || detail);
}

export function Steps({ task, open }: { task: Task; open?: boolean }): VNode | null {
  const steps = stepsOf(task);
  const failures = steps.filter((step) => step.kind === 'tool' && step.status === 'failed').length;
  if (steps.length === 0 && !task.progressOmitted) return null;
  return (
    <details open={open}>
      <summary>
        Tools and progress ({steps.length}
        {failures > 0 && `, ${failures} failed`})
      </summary>
      {task.progressOmitted && (
        <p class="muted">
          Left out: {count(task.progressOmitted, 'earlier step')}. Up to 100 earlier failures are kept.
        </p>
      )}
      <Clamp>
        <ol class="progress">
          {steps.map((step, index) => (
            <li key={index}>
              <Badge look={(step.kind === 'tool' && toolLooks[step.status]) || [step.kind, 'neutral']} />
              <p class="text">
                {step.kind === 'tool' && <code>{step.tool}</code>} <bdi class="muted">{step.detail}</bdi>
              </p>
            </li>
          ))}
        </ol>
      </Clamp>
    </details>
  );
}

import type { TaskRecord } from '../store/records.ts';
import type { StoredSummary, TaskRef } from '../store/store.ts';
import { preview, storedStatus } from './projection.ts';
import type { TaskPause, TaskStatus } from './task-event.ts';
import type { TaskState } from './task-state.ts';
import { previewOf, standingOf, type TaskStanding } from './task-summary.ts';
import { type TaskView, toView } from './task-view.ts';

/** What a task's standing has beyond its record. This shape is stored. Most tasks have none of it, and store nothing. */
type Extras = Partial<TaskStanding> & {
  /** Only where the record could not keep it exactly. */
  preview?: string;
  isCut?: boolean;
};

/** A task rebuilt from its record and summary. */
export interface Outline {
  /** Its standing is true. Of the rest, it has only the start of the first message, and the first change. */
  view: TaskView;
  /** Its pause and decisions were too long to keep, so it is good for a brief and for no more. */
  isCut: boolean;
}

const maxBytes = 30_000;
const statuses = new Map(Object.entries(storedStatus).map(([status, stored]) => [stored, status as TaskStatus]));

/** Whether the record and summary must be written again. Add here whatever else `TaskStanding` comes to show. */
export function changesSummary(before: TaskState | undefined, after: TaskState): boolean {
  if (after.current !== before?.current || after.usage !== before.usage) return true;
  if (
    after.stopProblem !== undefined &&
    (after.stopProblem !== before.stopProblem || !after.dueStop !== !before.dueStop)
  )
    return true;
  return (
    after.decisions !== before.decisions ||
    after.stopProblem !== before.stopProblem ||
    after.run.backend?.member !== before.run.backend?.member
  );
}

function extrasOf(task: TaskView): Extras {
  const {
    id: _a,
    partition: _b,
    agentId: _c,
    contextId: _d,
    caller: _e,
    status: _f,
    at: _g,
    ...rest
  } = standingOf(task);
  const start = previewOf(task);
  return {
    ...rest,
    decisions: task.decisions.length > 0 ? task.decisions : undefined,
    usage: task.usage.inputTokens + task.usage.outputTokens > 0 ? task.usage : undefined,
    preview: preview(start) === start ? undefined : start,
  };
}

function withoutText(pause: TaskPause): TaskPause {
  const { id, kind } = pause;
  return kind === 'question' ? { id, kind, parts: [] } : { id, kind, description: '', action: '', expiresAt: 0 };
}

/** One decision stays, since an approver may see a task that ever asked for approval. */
function cut({ pause, decisions, ...rest }: Extras): Extras {
  return {
    ...rest,
    pause: pause && withoutText(pause),
    decisions: decisions?.slice(-1).map(({ approvalId, outcome, at }) => ({ approvalId, outcome, at, action: '' })),
    isCut: true,
  };
}

function encode(extras: Extras): string | undefined {
  const text = JSON.stringify(extras);
  if (text === '{}') return '';
  return text.length <= maxBytes && Buffer.byteLength(text) <= maxBytes ? text : undefined;
}

/** Gives nothing if even the cut summary is too long. */
export function encodeSummary(ref: TaskRef, state: TaskState): string | undefined {
  const extras = extrasOf(toView(ref, state));
  // Serialising megabytes only to find them too long would hold up the event loop at each change.
  const actions = [...state.decisions, state.current.pause].map((asked) =>
    asked && 'action' in asked ? asked.action : '',
  );
  return (actions.some(({ length }) => length > maxBytes) ? undefined : encode(extras)) ?? encode(cut(extras));
}

/** Gives nothing for a plain record, or a status that only a later release knows. */
export function statusOf({ caller, status }: TaskRecord): TaskStatus | undefined {
  return caller === null ? undefined : statuses.get(status ?? '');
}

export function toOutline(partition: string, { record, summary }: StoredSummary): Outline | undefined {
  const status = statusOf(record);
  if (!status) return undefined;
  const { preview: start, isCut = false, ...extras }: Extras = summary ? JSON.parse(summary) : {};
  const text = start ?? String(Reflect.get(Object(record.inputData), 'user_query'));
  const [caller, createdAt] = [String(record.caller), record.createdAt.getTime()];
  const view: TaskView = {
    ...{ id: record.id, partition, agentId: String(record.agentId), contextId: String(record.contextId), caller },
    ...{ status, at: record.updatedAt.getTime(), decisions: [], usage: { inputTokens: 0, outputTokens: 0 } },
    ...extras,
    ...{ answer: '', artifacts: [], progress: [] },
    messages: [{ id: '', sender: caller, parts: [{ type: 'text', text }], at: createdAt }],
    changes: [{ status: 'submitted', at: createdAt }],
  };
  return { view, isCut };
}

// The parts of A2A 1.0's JSON that a load reads.

export interface WirePart {
  text?: string;
  data?: { approval?: Approval };
}

export interface Approval {
  id: string;
  action: string;
}

export interface WireStatus {
  state: string;
  message?: { parts: WirePart[] };
}

export interface WireArtifact {
  artifactId: string;
  parts: WirePart[];
}

export interface WireTask {
  id: string;
  status: WireStatus;
  artifacts?: WireArtifact[];
}

/** An event of a stream, the result of a send, or a webhook's body. */
export interface WireEvent {
  task?: WireTask;
  statusUpdate?: { taskId: string; status: WireStatus };
  artifactUpdate?: { taskId: string; artifact: WireArtifact; append?: boolean };
}

export function textOf(parts: readonly WirePart[] = []): string {
  return parts.map(({ text }) => text ?? '').join('');
}

/** What a client knows of a task from the events that it has read. */
export class TaskPicture {
  id = '';
  answer = '';
  status: WireStatus = { state: 'TASK_STATE_UNSPECIFIED' };

  static of(task: WireTask): TaskPicture {
    return new TaskPicture().apply({ task });
  }

  apply({ task, statusUpdate, artifactUpdate }: WireEvent): this {
    if (task) {
      this.id = task.id;
      this.status = task.status;
      this.answer = textOf(task.artifacts?.find(({ artifactId }) => artifactId === 'answer')?.parts);
    }
    if (statusUpdate) this.status = statusUpdate.status;
    if (artifactUpdate?.artifact.artifactId === 'answer') {
      this.answer = (artifactUpdate.append ? this.answer : '') + textOf(artifactUpdate.artifact.parts);
    }
    return this;
  }

  /** Such as `completed` or `input_required`. */
  get state(): string {
    return this.status.state.replace('TASK_STATE_', '').toLowerCase();
  }

  get isFinal(): boolean {
    return ['completed', 'failed', 'canceled', 'rejected'].includes(this.state);
  }

  get reason(): string {
    return textOf(this.status.message?.parts);
  }

  get approval(): Approval | undefined {
    return this.status.message?.parts.find(({ data }) => data?.approval)?.data?.approval;
  }
}

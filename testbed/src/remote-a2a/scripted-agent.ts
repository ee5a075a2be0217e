import { randomUUID } from 'node:crypto';

// Plain A2A 0.3 shapes: the 0.3 server publishes them as they are, and the 1.0 server translates them.
export type WirePart =
  | { kind: 'text'; text: string }
  | { kind: 'data'; data: Record<string, unknown> }
  | { kind: 'file'; file: { name?: string; mimeType?: string } & ({ bytes: string } | { uri: string }) };

export interface Received {
  messageId: string;
  taskId: string;
  contextId: string;
  parts: WirePart[];
  isReply: boolean;
}

export type State = 'working' | 'input-required' | 'completed' | 'failed' | 'rejected' | 'canceled';

/** What an executor of either SDK generation can publish. */
export interface Publisher {
  task(): void;
  message(parts: WirePart[]): void;
  status(state: State, parts?: WirePart[]): void;
  artifact(artifactId: string, parts: WirePart[], options?: { append?: boolean; name?: string }): void;
}

const text = (value: string): WirePart[] => [{ kind: 'text', text: value }];

/** An agent whose behaviour the last text part of a task's first message selects. */
export class ScriptedAgent {
  readonly received: Received[] = [];
  /** The ids of the tasks that `endless` started and nobody has canceled. */
  readonly endless = new Set<string>();
  readonly #stops = new Map<string, () => void>();
  #gate = Promise.withResolvers<void>();

  /** Lets the tasks of the prompt `hold` finish. */
  release(): void {
    this.#gate.resolve();
    this.#gate = Promise.withResolvers();
  }

  contextOf(taskId: string): string {
    return this.received.find((message) => message.taskId === taskId)?.contextId ?? '';
  }

  cancel(taskId: string, publish: Publisher): void {
    publish.status('canceled');
    this.endless.delete(taskId);
    this.#stops.get(taskId)?.();
  }

  async execute(message: Received, publish: Publisher): Promise<void> {
    this.received.push(message);
    const prompt = message.parts.findLast((part) => part.kind === 'text')?.text;
    if (prompt === 'direct') return publish.message([...text('Direct reply'), { kind: 'data', data: { n: 1 } }]);
    publish.task();
    const say = (words: string): void => publish.artifact('answer', text(words), { append: true });
    if (message.isReply) {
      // Until then the task still shows the pause that was just answered.
      if (prompt === 'hold') await this.#gate.promise;
      publish.status('working');
      if (prompt === 'again') return publish.status('input-required', text('Which colour?'));
      if (prompt === 'next') return publish.status('input-required', text('Which size?'));
      say(` Got ${prompt ?? JSON.stringify(message.parts[0]?.kind === 'data' && message.parts[0].data)}`);
      return publish.status('completed');
    }

    publish.status('working', text('Thinking'));
    if (prompt === 'fail') return publish.status('failed', text('scripted failure'));
    if (prompt === 'reject') return publish.status('rejected', text('not my job'));
    if (prompt === 'status only') return publish.status('completed', text('Said in the status'));
    publish.artifact('answer', text('Hello'));
    say(' from');
    if (prompt === 'hold') await this.#gate.promise;
    if (prompt === 'endless') {
      this.endless.add(message.taskId);
      return new Promise((resolve) => this.#stops.set(message.taskId, resolve));
    }
    say(' afar.');
    if (prompt === 'ask') return publish.status('input-required', text('Which colour?'));
    if (prompt === 'buy') return publish.status('input-required', approvalParts());
    if (prompt === 'mirror') {
      publish.artifact('mirror', message.parts.slice(0, -1), { name: 'Mirror' });
      publish.artifact('notes', text('one, '));
      publish.artifact('notes', text('two'), { append: true });
    }
    publish.status('completed');
  }
}

function approvalParts(): WirePart[] {
  const approval = {
    id: 'k7',
    description: 'It costs money',
    action: 'buy 7 bolts',
    expiresAt: '2099-01-01T00:00:00Z',
  };
  return [...text('Approve?'), { kind: 'data', data: { approval } }];
}

export function agentMessage(parts: WirePart[]): {
  kind: 'message';
  role: 'agent';
  messageId: string;
  parts: WirePart[];
} {
  return { kind: 'message', role: 'agent', messageId: randomUUID(), parts };
}

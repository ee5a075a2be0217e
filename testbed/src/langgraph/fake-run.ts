import { randomUUID } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import type { ModelMessage, ModelReply } from '../model/scripted-model.ts';
import { interrupts } from './test-graph.ts';

interface Message {
  id: string;
  type: string;
  content: ModelMessage['content'];
  [field: string]: unknown;
}

export interface FakeThread {
  messages: Message[];
  /** The interrupts that wait. An empty list is a breakpoint. */
  waiting?: { id: string; value: unknown }[];
  runs: FakeRun[];
  finished: Promise<void>;
}

export interface RunRequest {
  assistant_id: string;
  input?: { messages: (ModelMessage & { id: string })[] } | null;
  command?: { resume: Record<string, unknown> };
  metadata?: object;
  strict_resume?: boolean;
  stream_resumable?: boolean;
  if_not_exists?: string;
}

const roles: Record<string, string> = { human: 'user', ai: 'assistant' };

/** One run of the test graph, with the events that the real server sends for it. */
export class FakeRun {
  readonly id = randomUUID();
  readonly changes = new EventEmitter();
  readonly request: RunRequest;
  readonly #thread: FakeThread;
  readonly #reply: (messages: ModelMessage[]) => ModelReply;
  readonly #canceled = Promise.withResolvers<void>();
  log: { event: string; data: unknown }[] = [];
  status = 'pending';

  constructor(thread: FakeThread, request: RunRequest, reply: (messages: ModelMessage[]) => ModelReply) {
    this.#thread = thread;
    this.request = request;
    this.#reply = reply;
    thread.runs.push(this);
    thread.finished = thread.finished.then(() => this.#run());
  }

  get active(): boolean {
    return this.status === 'pending' || this.status === 'running';
  }

  cancel(): void {
    if (!this.active) return;
    this.#end('interrupted');
    this.#canceled.resolve();
  }

  async changed(signal: AbortSignal): Promise<void> {
    await once(this.changes, 'change', { signal });
  }

  toJSON(): object {
    return { run_id: this.id, status: this.status, metadata: this.request.metadata };
  }

  async #run(): Promise<void> {
    if (!this.active) return;
    this.status = 'running';
    this.#emit('metadata', { run_id: this.id, attempt: 1 });
    try {
      if (this.request.input) await Promise.race([this.#start(this.request.input.messages), this.#canceled.promise]);
      else this.#continue();
      if (!this.active) return;
      if (this.#thread.waiting) this.#emit('updates', { __interrupt__: this.#thread.waiting });
      this.#end('success');
    } catch (error) {
      this.#emit('error', { error: (error as Error).name, message: (error as Error).message });
      this.#end('error');
    }
  }

  async #start(input: (ModelMessage & { id: string })[]): Promise<void> {
    const thread = this.#thread;
    thread.waiting = undefined;
    for (const { id, role, content } of input) {
      const index = thread.messages.findIndex((message) => message.id === id);
      const type = role === 'user' ? 'human' : role;
      thread.messages[index < 0 ? thread.messages.length : index] = { id, type, content };
    }
    while (await this.#chat()) this.#say('tools', { type: 'tool', name: 'stock', content: '7 in stock' });
    const prompt = String(input.at(-1)?.content);
    thread.waiting = prompt === 'breakpoint' ? [] : interrupts[prompt]?.map((value) => ({ id: randomUUID(), value }));
  }

  /** Returns whether the model called a tool. */
  async #chat(): Promise<boolean> {
    const seen = this.#thread.messages.map(({ type, content }) => ({ role: roles[type] ?? type, content }));
    const { tokens = [], toolCalls, fail } = this.#reply(seen);
    if (fail) throw new Error(`${fail.status} ${fail.message}`);
    const message = { id: randomUUID(), type: 'ai', content: '' };
    const chunk = (fields: object): void =>
      this.#emit('messages', [{ ...message, content: '', tool_calls: [], ...fields }, { langgraph_node: 'chat' }]);
    for (const token of tokens) {
      if (typeof token === 'string') chunk({ content: token });
      else await token;
    }
    if (toolCalls) chunk({ tool_calls: toolCalls.map(({ name }) => ({ name, args: {} })) });
    chunk({ usage_metadata: { input_tokens: 11, output_tokens: 7, total_tokens: 18 } });
    message.content = tokens.filter((token) => typeof token === 'string').join('');
    this.#store('chat', message);
    return toolCalls !== undefined;
  }

  #continue(): void {
    const thread = this.#thread;
    const { command, strict_resume } = this.request;
    if (!command && thread.waiting?.length === 0) this.#say('guarded', { type: 'ai', content: 'Continued' });
    for (const [id, value] of Object.entries(command?.resume ?? {})) {
      if (thread.waiting?.some((waiting) => waiting.id === id)) {
        thread.waiting = thread.waiting.filter((waiting) => waiting.id !== id);
        this.#say('gate0', { type: 'ai', content: `Got ${JSON.stringify(value)}` });
      } else if (strict_resume) {
        throw Object.assign(new Error(`Unknown interrupt: ${id}`), { name: 'UnknownInterruptError' });
      }
    }
    if (thread.waiting?.length === 0) thread.waiting = undefined;
  }

  #say(node: string, fields: { type: string; content: string; name?: string }): void {
    const message = { id: randomUUID(), ...fields };
    this.#emit('messages', [message, { langgraph_node: node }]);
    this.#store(node, message);
  }

  #store(node: string, message: Message): void {
    this.#thread.messages.push(message);
    this.#emit('updates', { [node]: { messages: [message] } });
  }

  #emit(event: string, data: unknown): void {
    if (!this.active) return;
    this.log.push({ event, data });
    this.changes.emit('change');
  }

  #end(status: string): void {
    this.status = status;
    this.changes.emit('change');
  }
}

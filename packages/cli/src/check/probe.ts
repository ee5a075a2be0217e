import type { Agent, Health } from '../api.ts';
import { chooseAgent } from '../choose-agent.ts';
import { messageOf } from '../exit.ts';
import { type GatewayClient, path, userMessage } from '../gateway-client.ts';

/** The fields that the check reads of an A2A 1.0 task. */
export interface WireTask {
  id: string;
  contextId: string;
  status: { state: string; message?: { parts: { text?: string }[] } };
  artifacts?: { parts: { text?: string }[] }[];
}

export interface FeedFrame {
  type?: string;
  task_id?: string;
  state?: string;
  artifact?: { text?: string };
}

export function answerOf({ artifacts = [] }: WireTask): string {
  return (artifacts[0]?.parts ?? []).map(({ text }) => text ?? '').join('');
}

/** A step failed only because something that it builds on did. */
export class Blocked extends Error {}

/** Runs once. Whoever asks first gets the reason for a failure; later ones learn only what is missing. */
function shared<T>(missing: string, run: () => Promise<T>): () => Promise<T> {
  let result: Promise<T> | undefined;
  return () => {
    if (result) return result.catch((error) => Promise.reject(error instanceof Blocked ? error : new Blocked(missing)));
    result = run();
    return result;
  };
}

/** What several steps of a check look at, each fetched once. */
export class Probe implements Disposable {
  readonly client: GatewayClient;
  readonly timeoutMs: number;
  readonly #agentId: string | undefined;
  readonly #finished = new AbortController();

  constructor(client: GatewayClient, { agentId, timeoutMs }: { agentId?: string; timeoutMs: number }) {
    this.client = client;
    this.timeoutMs = timeoutMs;
    this.#agentId = agentId;
  }

  /** For SilvaEngine's routes. */
  get partHeader(): Record<string, string> {
    return { 'Part-Id': this.client.target.part };
  }

  readonly gateway: () => Promise<string> = shared('The gateway is not reachable.', async () => {
    const { status } = await this.client.json<{ status?: string }>('/health', { token: null });
    if (status !== 'ok') throw new Error(`/health reports "${status}".`);
    return this.client.target.url;
  });

  readonly signedIn: () => Promise<{ subject: string; role: string }> = shared('Sign-in failed.', async () => {
    await this.gateway();
    return this.client.json('/me?resolved');
  });

  readonly agent: () => Promise<Agent> = shared('There is no agent to try.', async () => {
    await this.signedIn();
    return chooseAgent(this.client, this.#agentId);
  });

  readonly health: () => Promise<Health> = shared("The backend's health is unknown.", async () =>
    this.client.api('GET agents/{id}/health', { id: (await this.agent()).id }),
  );

  /** The partition's feed. The list grows as frames arrive. */
  readonly feed: () => Promise<FeedFrame[]> = shared('The feed is not connected.', async () => {
    await this.signedIn();
    const route = path`/${this.client.target.endpoint}/a2a_sse`;
    const frames: FeedFrame[] = [];
    const connected = Promise.withResolvers<FeedFrame[]>();
    const read = async (): Promise<void> => {
      const options = { headers: this.partHeader, signal: this.#finished.signal };
      for await (const { event, data } of await this.client.events(route, options)) {
        if (event === 'connected') connected.resolve(frames);
        else frames.push(JSON.parse(data));
      }
      throw new Error('The feed ended at once.');
    };
    read().catch(connected.reject);
    setTimeout(() => connected.reject(new Error('The feed sent nothing for 10 seconds.')), 10_000).unref();
    return connected.promise;
  });

  /** The reply to one blocking send, made while the feed listens. */
  readonly task: () => Promise<WireTask> = shared('No task was completed.', async () => {
    const { id, requiresApproval } = await this.agent();
    if (requiresApproval)
      throw new Error(`Every task of "${id}" waits for a person. Choose another agent with --agent.`);
    const message = userMessage('This is a connection test. Use no tools, and greet me in one sentence.');
    const signal = AbortSignal.timeout(this.timeoutMs);
    const { task } = await this.client
      .rpc<{ task: WireTask }>(id, 'SendMessage', { message }, { signal })
      .catch((error) => {
        throw new Error(
          signal.aborted ? `No reply came in ${this.timeoutMs / 1000} s. --timeout allows longer.` : messageOf(error),
        );
      });
    if (task.status.state === 'TASK_STATE_COMPLETED') return task;
    if (task.status.state === 'TASK_STATE_INPUT_REQUIRED') await this.call('CancelTask', { id: task.id });
    throw new Error(`The task reached ${task.status.state}. ${task.status.message?.parts[0]?.text ?? ''}`.trim());
  });

  async call<T>(method: string, params: object): Promise<T> {
    return this.client.rpc((await this.agent()).id, method, params);
  }

  [Symbol.dispose](): void {
    this.#finished.abort();
  }
}

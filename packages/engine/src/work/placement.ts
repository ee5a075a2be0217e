import { HandlerError } from '@a2a-gateway/handler';
import type { Agent, Backend } from '../agents/agent.ts';
import { conversationKey, digest } from '../log/ids.ts';
import { toOutline } from '../log/stored-summary.ts';
import type { TaskEvent } from '../log/task-event.ts';
import type { Assignment } from './assignment.ts';
import { agentAt, currentAgent } from './find-agent.ts';

/** The backends that may take a turn, the best first, and the line in which to wait for them. */
interface Choice {
  agent: Agent;
  backends: readonly Backend[];
  line: string;
}

/** How many of a conversation's latest tasks are asked for its member. */
const maxTasksAsked = 10;

/** The intent to send a turn to the agent's `backend`. */
export function startOn({ handler, backend }: Agent): TaskEvent {
  const { digest, member } = backend;
  return { type: 'started', backend: { digest, member }, recoverable: handler.recover ? true : undefined };
}

/** The lines that a run on the agent's `backend` concerns: the backend's own, then its pool's. */
export function linesOf({ backend, backends }: Agent): string[] {
  return backend.member === undefined ? [backend.digest] : [backend.digest, poolLine(backends)];
}

function poolLine(backends: readonly Backend[]): string {
  return digest(backends.map((member) => member.digest).sort());
}

/** Finds a backend for one turn, and waits while those that may take it are busy or away. */
export class Placement {
  isWaiting = false;
  readonly #assignment: Assignment;
  readonly #signal: AbortSignal;
  /** Those that turned the turn away since it last waited. */
  readonly #refusals = new Map<string, { backend: Backend; error: HandlerError }>();
  #turnIn: string | undefined;
  #awaySince: number | undefined;
  #home: Promise<string | undefined> | undefined;

  constructor(assignment: Assignment, signal: AbortSignal) {
    this.#assignment = assignment;
    this.#signal = signal;
  }

  /** The agent with the backend to try next. It throws the last refusal if waiting is of no use. */
  async next(): Promise<Agent> {
    const { task, services } = this.#assignment;
    for (;;) {
      const { agent, backends, line } = await this.#choose().catch((error: unknown) => {
        this.#passTurn();
        throw error;
      });
      if (this.#turnIn !== line) this.#passTurn();
      if (task.hasIntent('started')) {
        const intended = backends.find(({ digest }) => digest === task.state.run.backend?.digest);
        if (intended) return { ...agent, backend: intended };
        await this.requeue();
      }
      const backend = backends.find(({ digest }) => !this.#refusals.has(digest));
      const mayTry = this.#turnIn === line || this.#refusals.size > 0 || !services.lines.has(line);
      if (backend && mayTry) return { ...agent, backend };
      await this.#wait(agent, line, backend === undefined);
      this.#signal.throwIfAborted();
    }
  }

  /** Takes back the intent to start. */
  requeue(): Promise<void> {
    return this.#assignment.commitIfOpen(({ run }) => (run.phase === 'started' ? [{ type: 'requeued' }] : []));
  }

  /** The backend was busy or away, and nothing started. */
  refused(agent: Agent, error: HandlerError): void {
    const { task, services } = this.#assignment;
    this.#refusals.set(agent.backend.digest, { backend: agent.backend, error });
    services.health.note(task.ref.partition, agent, error.code === 'busy');
  }

  #passTurn(): void {
    if (this.#turnIn !== undefined) this.#assignment.services.lines.admitNext(this.#turnIn);
    this.#turnIn = undefined;
  }

  async #choose(): Promise<Choice> {
    const { task, services } = this.#assignment;
    const { state, ref } = task;
    const { earlierBackend } = state.run;
    // The reply to a pause is for the backend that asked.
    const isPinned = state.lastReply !== undefined && earlierBackend !== undefined;
    const agent = isPinned
      ? await agentAt(this.#assignment, state, earlierBackend)
      : await currentAgent(this.#assignment, state, !task.hasIntent('started') && task.seq > 1);
    const usable = agent.backends.filter(({ problem }) => problem === undefined);
    if (agent.backend.problem !== undefined && usable.length === 0) throw new HandlerError(agent.backend.problem);
    if (isPinned || agent.backend.member === undefined)
      return { agent, backends: [agent.backend], line: agent.backend.digest };

    const open = usable.filter(({ draining }) => !draining);
    const up = (await services.health.upMembers(ref.partition, agent)).filter((member) => open.includes(member));
    this.#home ??= this.#assignment.persist(() => this.#findHome());
    const homeId = await this.#home;
    const home = up.find(({ member }) => member === homeId);
    if (home) return { agent, backends: [home], line: home.digest };
    // Every replica ranks the members alike for one conversation, and differently for the next.
    const key = conversationKey(ref.partition, state.request);
    const rank = ({ member }: Backend): string => digest([key, member]);
    const backends = (up.length > 0 ? up : open).toSorted((a, b) => (rank(a) < rank(b) ? -1 : 1));
    return { agent, backends, line: poolLine(agent.backends) };
  }

  /** The member that served the conversation last. */
  async #findHome(): Promise<string | undefined> {
    const { task, services } = this.#assignment;
    const { partition } = task.ref;
    const { request, run } = task.state;
    if (run.earlierBackend || !request.continues) return run.earlierBackend?.member;
    const query = { caller: request.caller, agentIds: [request.agentId], contextId: request.contextId };
    const ids = (await services.log.list(partition, query, { limit: maxTasksAsked })).map(({ id }) => id);
    const summaries = (await services.log.summaries?.(partition, ids)) ?? [];
    const members = new Map(summaries.map((stored) => [stored.record.id, toOutline(partition, stored)?.view.member]));
    return ids.map((id) => members.get(id)).find((member) => member !== undefined);
  }

  async #wait({ policy }: Agent, line: string, hasTried: boolean): Promise<void> {
    const { task, services } = this.#assignment;
    const errors = [...this.#refusals.values()].map(({ error }) => error);
    const isAway = hasTried && errors.every(({ code }) => code !== 'busy');
    this.#awaySince = isAway ? (this.#awaySince ?? Date.now()) : undefined;
    if (isAway && !(await this.#isWorthWaiting(policy.backendWaitMs)))
      throw (
        errors.at(-1) ?? new HandlerError("Every member of the agent's pool is draining. An operator can end that.")
      );
    const delays = errors.flatMap(({ retryAfterMs }) => retryAfterMs ?? []);
    const tried = { retryAfterMs: delays.length > 0 ? Math.min(...delays) : undefined, awaySince: this.#awaySince };
    this.#refusals.clear();
    this.isWaiting = true;
    this.#awaySince = await services.lines.wait(line, {
      partition: task.ref.partition,
      signal: this.#signal,
      patienceMs: policy.backendWaitMs,
      tried: hasTried ? tried : undefined,
    });
    this.isWaiting = false;
    this.#turnIn = line;
  }

  /** An address that never worked is a mistake in the settings, which waiting would only hide. */
  async #isWorthWaiting(patienceMs: number): Promise<boolean> {
    const { health } = this.#assignment.services;
    if (Date.now() - (this.#awaySince ?? 0) >= patienceMs) return false;
    for (const { backend, error } of this.#refusals.values())
      if (error.retryAfterMs !== undefined || (await this.#assignment.persist(() => health.workedRecently(backend))))
        return true;
    return this.#refusals.size === 0;
  }
}

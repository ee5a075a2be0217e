import { setTimeout as sleep } from 'node:timers/promises';
import { Refusal, type Target, userMessage } from '../client/a2a-client.ts';
import { type Approval, TaskPicture, type WireEvent, type WireTask } from '../client/wire.ts';
import { answerInChat } from './answer-in-chat.ts';
import { askOverMcp } from './ask-over-mcp.ts';
import { agents, type PlannedTask, tenants, tenantsIn } from './plan.ts';
import { Random } from './random.ts';
import { codes, onAnyReplica, type Scene } from './scene.ts';

/** Plays one task's caller, and keeps what it was told. */
export class Caller {
  readonly plan: PlannedTask;
  /** Set once a replica has acknowledged the task. */
  id: string | undefined;
  /** Every final state that any replica reported. */
  readonly finalStates = new Set<string>();
  /** When it first heard of one. */
  endedAt: number | undefined;
  /** Whether a replica denied having the task, after it was acknowledged. */
  wasNotFound = false;
  /** Whether one denied having an approval that had been shown. */
  missedApproval = false;
  /** The commands that it was shown and said yes to. */
  readonly approved = new Set<string>();
  readonly #scene: Scene;
  readonly #random: Random;
  readonly #answered = new Set<string>();
  readonly #errands: Promise<unknown>[] = [];

  constructor(plan: PlannedTask, scene: Scene) {
    this.plan = plan;
    this.#scene = scene;
    this.#random = new Random(scene.seed, `caller ${plan.name}`);
  }

  async play(): Promise<void> {
    await this.#send();
    await this.#followToEnd();
  }

  /** A failover can take back the end that it was told of, and the task may then ask for more approvals. */
  async followAgain(): Promise<void> {
    if ((await this.get())?.isFinal !== false) return;
    this.finalStates.clear();
    await this.#followToEnd();
  }

  async #followToEnd(): Promise<void> {
    while (this.id !== undefined && this.finalStates.size === 0 && Date.now() < this.#scene.endsAt) {
      const { id } = this;
      const refusal = await this.#try([codes.refused], (target) => this.#follow(target, 'SubscribeToTask', { id }));
      if (refusal instanceof Refusal && !(await this.get())) break;
    }
    await Promise.all(this.#errands);
  }

  async get(): Promise<TaskPicture | undefined> {
    const { client } = this.#scene;
    const task = await this.#try([], (target) => client.call<WireTask>(target, 'GetTask', { id: this.id }));
    return task && !(task instanceof Refusal) ? this.note(TaskPicture.of(task)) : undefined;
  }

  /** Checks whatever any replica says of the task, by any route. */
  note(picture: TaskPicture): TaskPicture {
    const { findings } = this.#scene;
    const { name, tenant, answer } = this.plan;
    if (this.id === undefined) this.#acknowledged(picture.id);
    findings.require(picture.id === this.id, 'once', `${name} became two tasks`);
    const isOwn = tenantsIn(picture.answer).every((named) => named === tenant);
    findings.require(isOwn, 'tenants', `${name} holds another tenant's text`);
    if (picture.isFinal) {
      this.finalStates.add(picture.state);
      this.endedAt ??= Date.now();
    }
    if (picture.state === 'completed') {
      findings.require(picture.answer === answer, 'exact', `${name} reads ${JSON.stringify(picture.answer)}`);
    }
    const { approval } = picture;
    if (approval && !this.#answered.has(approval.id)) this.#errands.push(this.#answer(approval));
    return picture;
  }

  /** Each retry repeats the message id, on any replica, whether or not the last attempt landed. */
  async #send(): Promise<void> {
    const { client, webhooks } = this.#scene;
    const { name, messageId, contextId, streams, hasWebhook } = this.plan;
    const taskPushNotificationConfig = hasWebhook ? { url: webhooks.urlFor(name) } : undefined;
    const params = {
      message: userMessage(messageId, name, { contextId }),
      configuration: { returnImmediately: true, taskPushNotificationConfig },
    };
    const send = async (target: Target): Promise<void> => {
      if (streams) await this.#follow(target, 'SendStreamingMessage', params);
      else this.note(new TaskPicture().apply(await client.call<WireEvent>(target, 'SendMessage', params)));
    };
    // Its agent may have been deleted, and is then soon made again.
    while ((await this.#try([404], send)) instanceof Refusal) await sleep(250);
  }

  #follow(target: Target, method: string, params: object): Promise<void> {
    const picture = new TaskPicture();
    return this.#scene.client.stream(target, method, params, (event) => this.note(picture.apply(event)));
  }

  #acknowledged(id: string): void {
    const { cancelsAfterMs } = this.plan;
    this.id = id;
    if (cancelsAfterMs !== undefined) this.#errands.push(this.#cancel(cancelsAfterMs));
    if (this.#random.percent(20)) this.#errands.push(this.#askAsAnotherTenant());
  }

  async #answer({ id, action }: Approval): Promise<void> {
    this.#answered.add(id);
    await sleep(this.#random.below(2000));
    const approves = this.plan.verdicts.get(action) === true;
    if (approves) this.approved.add(action);
    const verdict = `${approves ? 'approve' : 'deny'} ${id}`;
    const [taskId, random] = [this.id as string, this.#random];
    // A chat names its agent as the model, so it cannot answer for one that has been deleted.
    if (random.percent(25) && this.plan.agentId !== agents.deleted && this.#scene.cluster.upgraded.length > 0) {
      if (!(await answerInChat(this.#scene, { plan: this.plan, taskId, verdict, random }))) this.missedApproval = true;
    } else {
      const message = userMessage(`answer-${id}`, verdict, { taskId });
      const params = { message, configuration: { returnImmediately: true } };
      await this.#try([codes.refused], (target) => this.#scene.client.call(target, 'SendMessage', params));
    }
    // A failover can lose the answer, and the approval then shows again.
    this.#answered.delete(id);
  }

  async #cancel(afterMs: number): Promise<void> {
    await sleep(afterMs);
    await this.#try([codes.notCancelable], async (target) => {
      this.note(TaskPicture.of(await this.#scene.client.call<WireTask>(target, 'CancelTask', { id: this.id })));
    });
  }

  async #askAsAnotherTenant(): Promise<void> {
    const { client, findings } = this.#scene;
    const random = this.#random;
    const tenant = random.pick(tenants.filter((other) => other !== this.plan.tenant));
    const method = random.pick(['GetTask', 'CancelTask']);
    const errand = { tenant, agentId: this.plan.agentId, random, expected: [codes.notFound] };
    const result = await onAnyReplica(this.#scene, errand, (target) =>
      client.call<WireTask>(target, method, { id: this.id }),
    );
    findings.require(!result || result instanceof Refusal, 'tenants', `${tenant} reached ${this.plan.name}`);
    if (this.#scene.cluster.upgraded.length === 0) return;
    const asked = { id: this.id as string, owner: this.plan.tenant, other: tenant, random };
    if (!(await askOverMcp(this.#scene, asked))) this.wasNotFound = true;
  }

  async #try<T>(expected: number[], attempt: (target: Target) => Promise<T>): Promise<T | Refusal | undefined> {
    const { tenant, agentId } = this.plan;
    const errand = { tenant, agentId, random: this.#random, expected: [...expected, codes.notFound] };
    const result = await onAnyReplica(this.#scene, errand, attempt);
    this.wasNotFound ||= result instanceof Refusal && result.code === codes.notFound;
    return result;
  }
}

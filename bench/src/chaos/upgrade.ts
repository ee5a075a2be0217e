import { setTimeout as sleep } from 'node:timers/promises';
import { userMessage } from '../client/a2a-client.ts';
import { TaskPicture, type WireTask } from '../client/wire.ts';
import { Random } from './random.ts';
import { insist, onAnyReplica, type Scene } from './scene.ts';

const tenant = 'upgrade';
const gated = 'gated';
const perKind = 10;
const patienceMs = 45_000;

/** The gateway's own approvals keep for the whole upgrade. Hermes forgets a command's after a minute. */
const kinds = [
  { agentId: gated, upgradedBy: 1 },
  { agentId: gated, upgradedBy: 3 },
  { agentId: undefined, upgradedBy: 1 },
];

/** Approvals that are opened on the earlier release, and answered on this one. */
export class OldApprovals {
  completed = 0;
  readonly total = kinds.length * perKind;
  readonly #scene: Scene;
  readonly #random: Random;

  constructor(scene: Scene) {
    this.#scene = scene;
    this.#random = new Random(scene.seed, 'old approvals');
  }

  async play(): Promise<void> {
    await onAnyReplica(this.#scene, { tenant, role: 'admin', random: this.#random }, ({ url, token }) =>
      this.#scene.client.change({ url: new URL(`../../api/agents/${gated}`, url).href, token }, 'PUT', {
        metadata: { require_approval: true },
      }),
    );
    const approvals = kinds.flatMap((kind) => Array.from({ length: perKind }, () => kind));
    await Promise.all(approvals.map((kind, index) => this.#playOne(`old approval ${index}`, kind)));
  }

  async #playOne(name: string, { agentId, upgradedBy }: (typeof kinds)[number]): Promise<void> {
    const scene = this.#scene;
    const { cluster, findings } = scene;
    // The first slot is the first to be upgraded, so these tasks lose their replica while they wait.
    const errand = { tenant, agentId, random: this.#random, among: [0] };
    const send = (role: string | undefined, message: object): Promise<{ task: WireTask }> =>
      insist(scene, { ...errand, role, subject: role }, 'SendMessage', {
        message,
        configuration: { returnImmediately: true },
      });
    cluster.scripts.set(name, agentId ? ['done'] : [{ approval: `rm ${name}` }, 'done']);
    const { id } = (await send(undefined, userMessage(name, name))).task;
    const until = async (isReached: (picture: TaskPicture) => boolean): Promise<TaskPicture> => {
      for (const endsAt = Date.now() + patienceMs; ; await sleep(250)) {
        const picture = TaskPicture.of(await insist<WireTask>(scene, errand, 'GetTask', { id }));
        if (isReached(picture) || Date.now() > endsAt) return picture;
      }
    };

    const { approval } = await until((picture) => picture.approval !== undefined);
    findings.require(cluster.upgraded.length === 0, 'upgrade', `${name} was opened too late`);
    while (cluster.upgraded.length < upgradedBy) await sleep(250);
    await send('operator', userMessage(`answer ${name}`, `approve ${approval?.id}`, { taskId: id }));
    const { state, answer, reason } = await until(({ isFinal }) => isFinal);
    const runs = cluster.runs().filter(({ prompt }) => prompt === name);
    const ranOnce = runs.length === 1 && runs[0]?.approvals.every(({ outcome }) => outcome === 'once') === true;
    const isComplete = state === 'completed' && answer === 'done' && ranOnce;
    findings.require(isComplete, 'upgrade', `${name} is ${state} after ${runs.length} runs: ${reason}`);
    if (isComplete) this.completed++;
  }
}

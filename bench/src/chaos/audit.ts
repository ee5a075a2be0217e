import { setTimeout as sleep } from 'node:timers/promises';
import { TaskPicture, type WireTask } from '../client/wire.ts';
import type { SeenRun } from './backend.ts';
import type { Caller } from './caller.ts';
import { agents, tenantsIn } from './plan.ts';
import { Random } from './random.ts';
import { insist, type Scene } from './scene.ts';

/** How a task ended, as the gateway and the backends have it. */
export interface Ending {
  caller: Caller;
  /** Absent if the task cannot be read. */
  stored: TaskPicture | undefined;
  runs: SeenRun[];
  failover: 'lost' | 'set back' | undefined;
}

/** Waits until no task owes anything, such as a webhook or a stop. */
export async function waitForQuiet({ cluster, endsAt }: Scene): Promise<void> {
  while (Date.now() < endsAt && (await cluster.database.query('select 1 from a2a_work limit 1')).length > 0) {
    await sleep(250);
  }
}

/** Reads each task once more. */
export async function readEndings({ cluster }: Scene, callers: Caller[]): Promise<Ending[]> {
  const { lost, setBack } = cluster.database;
  const runsByPrompt = Map.groupBy(cluster.runs(), ({ prompt }) => prompt);
  const read = async (caller: Caller): Promise<Ending> => {
    const { id = '', plan } = caller;
    const failover = lost.has(id) ? 'lost' : setBack.has(id) ? 'set back' : undefined;
    return { caller, stored: id ? await caller.get() : undefined, runs: runsByPrompt.get(plan.name) ?? [], failover };
  };
  const endings: Ending[] = [];
  while (endings.length < callers.length)
    endings.push(...(await Promise.all(callers.slice(endings.length, endings.length + 20).map(read))));
  return endings;
}

/** Whether the task has a run whose backend never heard of its cancel, and has not forgotten it either. */
export function wasLeftRunning({ stored, runs, failover }: Ending): boolean {
  const isUnheard = ({ stops, forgottenAt }: SeenRun): boolean => stops === 0 && forgottenAt === undefined;
  return stored?.state === 'canceled' && failover !== 'lost' && runs.some(isUnheard);
}

/** Holds a task against what the backends and the webhook saw. */
export function auditTask({ findings, webhooks }: Scene, ending: Ending): void {
  const { caller, stored, runs, failover } = ending;
  const { name, tenant, hasWebhook } = caller.plan;
  // A caller whose connection broke sends again, and the database no longer knows that message.
  findings.require(runs.length <= (failover === 'lost' ? 2 : 1), 'once', `${name} ran ${runs.length} times`);
  for (const { command, outcome } of runs.flatMap(({ approvals }) => approvals)) {
    const didNotRun = ['deny', 'pending', 'expired', 'stopped'].includes(outcome);
    findings.require(didNotRun || (outcome === 'once' && caller.approved.has(command)), 'approved', command);
  }
  findings.require(!wasLeftRunning(ending) || /may still be going/.test(stored?.reason ?? ''), 'stopped', name);
  const bodies = webhooks.received(name);
  const isOwn = tenantsIn(JSON.stringify([bodies, runs.map(({ body }) => body)])).every((named) => named === tenant);
  findings.require(isOwn, 'tenants', `the backend or the webhook of ${name} was sent another tenant's text`);
  if (caller.id === undefined || (failover === 'lost' && !stored)) return;

  const pushed = bodies.map((body) => new TaskPicture().apply(JSON.parse(body))).filter(({ isFinal }) => isFinal);
  for (const picture of pushed) caller.note(picture);
  findings.require(!hasWebhook || pushed.length > 0, 'webhook', name);
  findings.require(!caller.wasNotFound || failover === 'lost', 'final', `${name} was not found`);
  findings.require(!caller.missedApproval || failover !== undefined, 'final', `an approval of ${name} was not found`);
  // A failover can take back a final state that was reported.
  const isSettled = stored?.isFinal === true && (caller.finalStates.size === 1 || failover !== undefined);
  findings.require(
    isSettled,
    'final',
    `${name} is ${stored?.state ?? 'unreadable'}, after [${[...caller.finalStates]}]`,
  );
}

/** Looks behind the API, where a second ending could hide from readers. */
export async function auditLogs({ cluster, findings }: Scene): Promise<void> {
  const rows = await cluster.database.query(
    `select task_id, count(*) filter (where event ->> 'type' = 'finished') as endings
     from a2a_task_log, json_array_elements(body::json -> 'events') as event group by partition_key, task_id`,
  );
  for (const { task_id: id, endings } of rows) {
    findings.require(Number(endings) === 1, 'final', `the log of ${id} has ${endings} endings`);
  }
}

async function listAll(scene: Scene, tenant: string, agentId: string): Promise<string[]> {
  const errand = { tenant, agentId, random: new Random(scene.seed, `list ${tenant} ${agentId}`) };
  const listed: string[] = [];
  let pageToken = '';
  do {
    const params = { pageSize: 100, pageToken };
    const page = await insist<{ tasks: WireTask[]; nextPageToken: string }>(scene, errand, 'ListTasks', params);
    listed.push(...page.tasks.map(({ id }) => id));
    pageToken = page.nextPageToken;
  } while (pageToken);
  return listed;
}

/** A tenant's listings hold all of its tasks, and neither they nor its feed hold any other. */
export async function auditTenant(scene: Scene, tenant: string, callers: Caller[], feed: Set<string>): Promise<void> {
  const { cluster, findings } = scene;
  const own = new Set(callers.filter(({ plan }) => plan.tenant === tenant).flatMap(({ id }) => id ?? []));
  const lists = await Promise.all(Object.values(agents).map((agentId) => listAll(scene, tenant, agentId)));
  const listed = new Set(lists.flat());
  for (const id of own)
    findings.require(listed.has(id) || cluster.database.lost.has(id), 'final', `${id} is not in ${tenant}'s list`);
  // A caller that gave up may never have heard of its task, which its prompt still shows to be this tenant's.
  const prompted = await cluster.database.query(
    `select task_id from a2a_task_log where seq = 1 and body like '%"text":"${tenant}/%'`,
  );
  for (const { task_id: id } of prompted) own.add(String(id));
  for (const id of [...listed, ...feed]) findings.require(own.has(id), 'tenants', `${tenant} was shown ${id}`);
  findings.require(feed.size > 0, 'tenants', `the feed of ${tenant} showed nothing, so it was not checked`);
}

import { setTimeout as sleep } from 'node:timers/promises';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { TaskPicture, type WireTask } from '../client/wire.ts';
import type { Caller } from './caller.ts';
import { tenantsIn } from './plan.ts';
import { Random } from './random.ts';
import { insist, type Scene } from './scene.ts';

/** Waits until no task owes anything, such as a webhook or a stop. */
export async function waitForQuiet({ cluster, endsAt }: Scene): Promise<void> {
  while (Date.now() < endsAt && (await runSql(cluster.databaseUrl, 'select 1 from a2a_work limit 1')).length > 0) {
    await sleep(250);
  }
}

/** Reads each task once more, and holds it against what the backend and the webhook saw. */
export async function auditTasks(scene: Scene, callers: Caller[]): Promise<Map<Caller, TaskPicture | undefined>> {
  const { cluster, findings, webhooks } = scene;
  const runsByPrompt = Map.groupBy(cluster.hermes.runs, ({ prompt }) => prompt);
  const stored = new Map<Caller, TaskPicture | undefined>();
  for (const caller of callers) {
    const { name, tenant, hasWebhook } = caller.plan;
    const runs = runsByPrompt.get(name) ?? [];
    findings.require(runs.length <= 1, 'once', `${name} ran ${runs.length} times`);
    for (const { command, outcome } of runs.flatMap(({ approvals }) => approvals)) {
      const didNotRun = ['deny', 'pending', 'expired', 'stopped'].includes(outcome);
      findings.require(didNotRun || (outcome === 'once' && caller.approved.has(command)), 'approved', command);
    }
    const bodies = webhooks.received(name);
    const isOwn = tenantsIn(JSON.stringify([bodies, runs.map(({ body }) => body)])).every((named) => named === tenant);
    findings.require(isOwn, 'tenants', `the backend or the webhook of ${name} was sent another tenant's text`);
    if (caller.id === undefined) continue;

    const pushed = bodies.map((body) => new TaskPicture().apply(JSON.parse(body))).filter(({ isFinal }) => isFinal);
    for (const picture of pushed) caller.note(picture);
    findings.require(!hasWebhook || pushed.length > 0, 'webhook', name);
    const picture = await caller.get();
    stored.set(caller, picture);
    const isSettled = picture?.isFinal === true && caller.finalStates.size === 1;
    findings.require(
      isSettled,
      'final',
      `${name} is ${picture?.state ?? 'unreadable'}, after [${[...caller.finalStates]}]`,
    );
  }
  return stored;
}

/** Looks behind the API, where a second ending could hide from readers. */
export async function auditLogs({ cluster, findings }: Scene): Promise<void> {
  const rows = await runSql(
    cluster.databaseUrl,
    `select task_id, count(*) filter (where event ->> 'type' = 'finished') as endings
     from a2a_task_log, json_array_elements(body::json -> 'events') as event group by partition_key, task_id`,
  );
  for (const { task_id: id, endings } of rows) {
    findings.require(Number(endings) === 1, 'final', `the log of ${id} has ${endings} endings`);
  }
}

/** A tenant's listing holds all of its tasks, and neither that nor its feed holds any other. */
export async function auditTenant(scene: Scene, tenant: string, callers: Caller[], feed: Set<string>): Promise<void> {
  const { seed, findings } = scene;
  const errand = { tenant, random: new Random(seed, `list ${tenant}`) };
  const own = new Set(callers.filter(({ plan }) => plan.tenant === tenant).flatMap(({ id }) => id ?? []));
  const listed = new Set<string>();
  let pageToken = '';
  do {
    const params = { pageSize: 100, pageToken };
    const page = await insist<{ tasks: WireTask[]; nextPageToken: string }>(scene, errand, 'ListTasks', params);
    for (const { id } of page.tasks) listed.add(id);
    pageToken = page.nextPageToken;
  } while (pageToken);
  for (const id of own) findings.require(listed.has(id), 'final', `${id} is not in ${tenant}'s list`);
  for (const id of [...listed, ...feed]) findings.require(own.has(id), 'tenants', `${tenant} was shown ${id}`);
  findings.require(feed.size > 0, 'tenants', `the feed of ${tenant} showed nothing, so it was not checked`);
}

import { setTimeout as sleep } from 'node:timers/promises';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { atMost, figure } from '../report.ts';
import { runCallers } from '../rig/load.ts';
import { clock } from '../script.ts';
import { atOnceReturned } from './memory-cases.ts';
import { atOnce, type Case, inTurn, tally } from './scene.ts';
import { startWebhookHost } from './webhook-host.ts';

const locks: Case = {
  title: "Row locks held for six seconds on two of a tenant's running tasks",
  async run(scene) {
    const start = () =>
      scene.loud.task({ prompt: scene.script({ tokens: 200, everyMs: 20 }), configuration: atOnceReturned });
    const tasks = await inTurn(2, start);
    const lock = async (index: number): Promise<void> => {
      // Apart in time, so that each is met by a different batch of appends.
      await sleep(500 * index);
      const row = `select from a2a_tasks where task_id = '${tasks[index]?.id}' for update`;
      await runSql(scene.databaseUrl, `begin; ${row}; select pg_sleep(${scene.scaled(6)}); commit`);
    };
    await atOnce(2, lock);
    return [];
  },
};

const runMs = 1000;

const slots: Case = {
  title: '800 tasks queued on two replicas for ten backend slots, and a small tenant on each',
  async run(scene) {
    const replicas = [scene.gateway, await scene.addReplica()];
    await scene.rig.limitRuns(10);
    const script = () => scene.script({ tokens: 2, everyMs: runMs });
    const queued = [];
    for (const gateway of replicas) {
      const loud = scene.tenant('loud', gateway);
      const prompts = Array.from({ length: scene.scaled(400) }, script);
      await inTurn(prompts.length, (index) =>
        loud.task({ prompt: prompts[index] ?? {}, configuration: atOnceReturned }),
      );
      queued.push(prompts);
    }
    await scene.rig.takeSentTimes();
    scene.begin();
    const small = replicas.map((gateway) => scene.tenant('small', gateway));
    const waits: number[] = [];
    await runCallers({ callers: 2, seconds: scene.scaled(15) }, async (caller) => {
      const start = clock();
      await small[caller]?.task({ prompt: script() });
      waits.push((clock() - start) / runMs - 1);
    });
    const ran = await scene.rig.takeSentTimes();
    const shares = queued.map((prompts) => prompts.filter(({ id }) => id in ran).length);
    return [
      { what: 'runs on each replica', measured: shares.join(' and ') },
      atMost('small tenant, longest wait', Math.max(...waits), 3, 'runs', `${waits.length} tasks`),
    ];
  },
};

const webhooks: Case = {
  title: "100 tasks whose webhook hangs, and another tenant's webhook on the same host",
  env: { GATEWAY_OUTBOUND_ALLOW: '127.0.0.1' },
  async run(scene) {
    const host = await startWebhookHost(scene.rig.closing);
    const send = (path: string) => ({
      prompt: scene.script(),
      configuration: { taskPushNotificationConfig: { url: host.url + path } },
    });
    const sends = await inTurn(100, () => scene.loud.send(send('/hangs')));
    const small = scene.tenant('small');
    const waits = await inTurn(3, async (index) => {
      const start = clock();
      await small.task(send(`/${index}`));
      await host.heard(1, `/${index}`);
      return clock() - start;
    });
    const all = waits.map(figure).join(', ');
    return [tally('sends', sends), atMost("other tenant's webhook", Math.max(...waits), 500, 'ms', all)];
  },
};

export const queueCases = { locks, slots, webhooks };

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { runSql } from '@a2a-gateway/testbed/database/postgres-server';
import { type Finding, figure, kilobytes } from '../report.ts';
import { runCallers } from '../rig/load.ts';
import { bytesRead, cpuMs } from '../rig/usage.ts';
import { large } from './memory-cases.ts';
import { atOnce, type Case, inTurn, type Scene, tally } from './scene.ts';
import type { Answer, Outcome } from './tenant.ts';

/** Each caller makes one call after another, and waits as it is told after a refusal. */
async function keepCalling(scene: Scene, callers: number, call: () => Promise<Answer>): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  await runCallers({ callers, seconds: scene.scaled(6000) / 1000 }, async () => {
    const { outcome } = await call();
    outcomes.push(outcome);
    if (/^(refused|no answer)/.test(outcome)) await sleep(1000);
  });
  return outcomes;
}

/** What the gateway used during a step. The quiet tenant's share is in it. */
async function costOf({ gateway: { pid } }: Scene, step: () => Promise<Finding>): Promise<Finding[]> {
  const [cpu, read] = [cpuMs(pid), bytesRead(pid)];
  const finding = await step();
  const measured = `${figure(cpuMs(pid) - cpu)} ms of CPU, ${kilobytes(bytesRead(pid) - read)} read`;
  return [finding, { what: 'cost', measured }];
}

const logins: Case = {
  title: '50 wrong passwords at once, against a bcrypt hash of cost 12',
  env: { LOCAL_USER_FILE: join(import.meta.dirname, 'users.json') },
  async run(scene) {
    const logIn = (index: number) => scene.loud.request('POST', '/auth/token', `username=u${index}&password=wrong`, {});
    return [tally('logins', await atOnce(scene.scaled(50), logIn), ['HTTP 401 Invalid credentials', 'refused'])];
  },
};

const tools: Case = {
  title: '4,000 tool events in a burst',
  run: (scene) =>
    costOf(scene, async () =>
      tally('send', [await scene.loud.send({ prompt: scene.script({ tools: scene.scaled(4000) }) })], ['served']),
    ),
};

const history: Case = {
  title: '"hi", twelve times at once, in a conversation of twenty 9 MB turns',
  async run(scene) {
    const message = { contextId: 'long' };
    await inTurn(scene.scaled(20), () => scene.loud.task({ prompt: scene.script(), padding: large, message }));
    scene.begin();
    const send = () => scene.loud.send({ prompt: scene.script(), message });
    return costOf(scene, async () => tally('sends', await atOnce(12, send), ['served']));
  },
};

const fields: Case = {
  title: 'Four senders of 95,000 JSON fields, one message after another',
  async run(scene) {
    const metadata = Object.fromEntries(Array.from({ length: 95_000 }, (_, index) => [`field${index}`, 1]));
    const send = () => scene.loud.send({ prompt: scene.script(), message: { metadata } });
    return costOf(scene, async () => tally('sends', await keepCalling(scene, 4, send)));
  },
};

const listing: Case = {
  title: 'A list of 30 tasks of 1.8 MB',
  async run(scene) {
    await inTurn(scene.scaled(30), () => scene.loud.task({ prompt: scene.script(), padding: 1_800_000 }));
    scene.begin();
    const lists = async () => [
      await scene.loud.rpc('ListTasks', {}),
      await scene.loud.request('GET', '/a2a/loud/api/tasks'),
    ];
    return costOf(scene, async () => tally('lists', await lists(), ['served']));
  },
};

const feeds: Case = {
  title: '200 idle feeds, on a replica that polls',
  env: { DATABASE_PGBOUNCER: 'true' },
  async run(scene) {
    const commits = 'select xact_commit from pg_stat_database where datname = current_database()';
    const count = async (): Promise<number> => Number((await runSql(scene.databaseUrl, commits))[0]?.xact_commit);
    async function perSecond(): Promise<number> {
      const before = await count();
      await sleep(4000);
      return ((await count()) - before) / 4;
    }
    const without = await perSecond();
    scene.begin();
    const opened = await atOnce(scene.scaled(200), () => scene.loud.follow('/a2a/a2a_sse'));
    await sleep(2000);
    const measured = `${figure(await perSecond())} a second, and ${figure(without)} without the feeds`;
    return [tally('feeds', opened, ['served']), { what: 'transactions', measured }];
  },
};

const audience: Case = {
  title: '1,000 feeds, while 20 tasks each say 50 tokens a second',
  async run(scene) {
    const opened = await inTurn(scene.scaled(1000), () => scene.loud.follow('/a2a/a2a_sse'));
    scene.begin();
    const send = () => scene.loud.send({ prompt: scene.script({ tokens: scene.scaled(200), everyMs: 20 }) });
    return [tally('feeds', opened), ...(await costOf(scene, async () => tally('sends', await atOnce(20, send))))];
  },
};

const flood: Case = {
  title: '1,000 callers, each with one short task after another',
  run: async (scene) => [
    tally('sends', await keepCalling(scene, scene.scaled(1000), () => scene.loud.send({ prompt: scene.script() }))),
  ],
};

const pages: Case = {
  title: '200 callers, each listing 100 tasks with their history again and again',
  async run(scene) {
    await inTurn(100, () => scene.loud.task({ prompt: scene.script({ tokens: 200 }) }));
    scene.begin();
    const list = () => scene.loud.rpc('ListTasks', { pageSize: 100, historyLength: 10, includeArtifacts: true });
    return [tally('lists', await keepCalling(scene, scene.scaled(200), list))];
  },
};

const selections: Case = {
  title: '50 callers, each with a GraphQL document that repeats one field 160 times',
  async run(scene) {
    const query = `{ a2aTaskList(limit: 1) { ${'a2aTaskList { taskId status } '.repeat(160)} } }`;
    return [tally('queries', await keepCalling(scene, scene.scaled(50), () => scene.loud.graphql(query)))];
  },
};

const artifacts: Case = {
  title: '20,000 artifacts in a burst',
  run: (scene) =>
    costOf(scene, async () => {
      const send = { agent: 'scripted', prompt: { artifacts: scene.scaled(20_000) } };
      return tally('send', [await scene.loud.send(send)], ['served']);
    }),
};

const strangers: Case = {
  title: '500 callers, each with one wrong API key after another',
  async run(scene) {
    const made = await scene.loud.request('POST', '/a2a/loud/api/keys', '{"name": "sample"}');
    const { key, id }: { key: string; id: string } = JSON.parse(made.body.toString());
    let calls = 0;
    const call = () => {
      const authorization = `Bearer ${key.replace(id, String(++calls).padStart(id.length, '0'))}`;
      return scene.loud.request('GET', '/me', undefined, { authorization });
    };
    return [tally('calls', await keepCalling(scene, scene.scaled(500), call), ['HTTP 401 Invalid API key', 'refused'])];
  },
};

export const workCases = {
  ...{ logins, tools, history, fields, listing, feeds },
  ...{ audience, flood, pages, selections, artifacts, strangers },
};

// Agents change under open runs. What counts is what each Hermes' commands did, not what the tasks say.
import { hasPostgres, startPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type RealHermes, startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import type { Ledger } from '@a2a-gateway/testbed/hermes/scenarios';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Client, connect } from './support/a2a-client.ts';
import { addAgent } from './support/helpers.ts';

const settingsOf = ({ url, apiKey }: RealHermes) => ({ hermes_api_url: url, hermes_api_key: apiKey });

describe.runIf(hasPostgres)('two real Hermes servers behind two replicas', () => {
  let a: RealHermes;
  let b: RealHermes;
  /** Runs start on `owner`. Edits, answers and cancels come through `other`. */
  let owner: GatewayProcess;
  let other: GatewayProcess;
  const closers: (() => Promise<void>)[] = [];

  beforeAll(async () => {
    const postgres = await startPostgres();
    closers.push(postgres.close);
    const env = { DATABASE_URL: await postgres.createDatabase('owner'), A2A_LEASE_DURATION: '5' };
    [a, b, owner, other] = await Promise.all([
      startRealHermes(),
      startRealHermes(),
      startGatewayProcess({ env }),
      startGatewayProcess({ env }),
    ]);
    closers.unshift(owner.kill, other.kill, a.close, b.close);
  });
  afterAll(async () => {
    for (const close of closers) await close();
  });

  async function setUp(agentId: string, settings: object = settingsOf(a)) {
    await addAgent(other, agentId, { agent_type: 'hermes', ...settings });
    const onA = a.scenarios.ledger();
    const [starter, client] = await Promise.all([connect(owner, agentId), connect(other, agentId)]);
    return {
      onA,
      onB: b.scenarios.ledger(onA.prompt),
      starter,
      client,
      say: (word: string) => `${onA.prompt} ${word}`,
    };
  }

  /** Starts a run, and returns its task's id once the model is in mid-answer, just before the command. */
  async function startHeld(client: Client, message: string) {
    const { seen } = client.stream(message);
    await expect.poll(() => seen.answer, { timeout: 60_000 }).toBe('Working.');
    return seen.id;
  }

  /** Cancels a held run, and lets the others go on once its Hermes has hung up on the model. */
  async function cancelAndRelease(client: Client, taskId: string, ledger: Ledger) {
    await client.cancel(taskId);
    await expect.poll(() => ledger.requests().some(({ abandoned }) => abandoned)).toBe(true);
    ledger.release();
  }

  test('after the address changes in mid-run, a cancel stops the old server, and new tasks go to the new', async () => {
    const { onA, onB, starter, client, say } = await setUp('moved');
    const [canceled, kept] = await Promise.all([
      startHeld(starter, say('held-canceled')),
      startHeld(starter, say('held-kept')),
    ]);
    await addAgent(other, 'moved', { agent_type: 'hermes', ...settingsOf(b) });

    await cancelAndRelease(client, canceled, onA);
    await Promise.all([client.reaches(kept, 'completed'), client.send(say('later'))]);
    expect([onA.words(), onB.words()]).toEqual([['held-kept'], ['later']]);
  });

  test("a deleted agent's runs can finish, be approved or be canceled", async () => {
    const { onA, starter, client, say } = await setUp('deleted');
    const guarded = a.scenarios.guarded();
    const [canceled, kept, paused] = await Promise.all([
      startHeld(starter, say('held-canceled')),
      startHeld(starter, say('held-kept')),
      starter.send(guarded.prompt),
    ]);
    const headers = { authorization: `Bearer ${other.token({ role: 'admin' })}` };
    expect((await fetch(`${other.url}/a2a/acme/api/agents/deleted`, { method: 'DELETE', headers })).status).toBe(204);

    await cancelAndRelease(client, canceled, onA);
    await Promise.all([client.reaches(kept, 'completed'), client.send('approve', { taskId: paused.id })]);
    expect([onA.words(), guarded.commands[0]?.ran()]).toEqual([['held-kept'], true]);
  });

  test('a member that drains under traffic finishes its run and takes no more, and each command runs once', async () => {
    const pool = (draining: boolean) => ({
      agent_type: 'hermes',
      backends: [
        { id: 'a', ...settingsOf(a), draining },
        { id: 'b', ...settingsOf(b) },
      ],
    });
    const { onA, onB, client, say } = await setUp('pool', pool(false));
    const sent: string[] = [];
    const held: string[] = [];
    while (onA.requests().length === 0) {
      expect(held.length).toBeLessThan(8);
      sent.push(`held-${held.length}`);
      held.push(await startHeld(client, say(`held-${held.length}`)));
    }

    let phase: 'before' | 'after' | 'over' = 'before';
    const traffic = Array.from({ length: 4 }, async () => {
      while (phase !== 'over') {
        const word = `${phase}-${sent.length}`;
        sent.push(word);
        await client.send(say(word));
      }
    });
    const countOf = (ledger: Ledger, start: string) => ledger.words().filter((word) => word.startsWith(start)).length;
    try {
      await expect.poll(() => Math.min(countOf(onA, 'before'), countOf(onB, 'before'))).toBeGreaterThan(0);
      await addAgent(other, 'pool', pool(true));
      phase = 'after';
      await expect.poll(() => countOf(onB, 'after'), { timeout: 40_000 }).toBeGreaterThan(5);
    } finally {
      phase = 'over';
    }
    for (const ledger of [onA, onB]) ledger.release();
    await Promise.all([...traffic, ...held.map((id) => client.reaches(id, 'completed'))]);

    expect([countOf(onA, 'held'), countOf(onA, 'after')]).toEqual([1, 0]);
    expect([...onA.words(), ...onB.words()].sort()).toEqual(sent.sort());
  });

  test('after the address changes in mid-approval, answers reach the old server, also once the owner is dead', async () => {
    const { starter, client } = await setUp('asking');
    const scenarios = Array.from({ length: 3 }, () => a.scenarios.guarded());
    const [first, denied, last] = await Promise.all(scenarios.map(({ prompt }) => starter.send(prompt)));
    const ran = () => scenarios.map(({ commands }) => commands[0]?.ran());
    await addAgent(other, 'asking', { agent_type: 'hermes', ...settingsOf(b) });

    await client.send('approve', { taskId: first?.id });
    expect(ran()).toEqual([true, false, false]);
    await owner.kill();
    await Promise.all([client.send('deny', { taskId: denied?.id }), client.send('approve', { taskId: last?.id })]);
    expect(ran()).toEqual([true, false, true]);
    // The denial arrived too: the model was asked to go on, long before Hermes' own timeout.
    expect(scenarios[1]?.requests().at(-1)?.toolResults).toEqual([expect.stringMatching(/denied/i)]);
  });
});

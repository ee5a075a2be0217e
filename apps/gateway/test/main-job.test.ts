import { freePort } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type Client, connect } from './support/a2a-client.ts';
import { databases } from './support/databases.ts';
import { addAgent, hermesEnv } from './support/helpers.ts';

const awkward = 'Hé 👩‍👩‍👧 שלום مرحبا \u0000 \ud83d end\r\n\ndata: x';

describe.each(databases)('the official client and a fake Hermes, on $name', ({ open }) => {
  let database: Awaited<ReturnType<typeof open>>;
  let hermes: FakeHermes;
  let gateway: GatewayProcess;
  let client: Client;

  async function start() {
    gateway = await startGatewayProcess({ env: { ...database.env, ...hermesEnv(hermes), A2A_SHUTDOWN_GRACE: '0' } });
    client = await connect(gateway);
  }
  beforeAll(async () => {
    [database, hermes] = await Promise.all([open(), startFakeHermes({ splitSeed: 7, maxConcurrentRuns: 2 })]);
    await start();
  });
  afterAll(async () => {
    await gateway?.kill();
    await Promise.all([hermes?.close(), database?.close()]);
  });

  test('tokens arrive while the run goes on, and the answer appears once', async () => {
    const gate = Promise.withResolvers<void>();
    hermes.on('count', ['one ', { wait: gate.promise }, 'two ', 'three']);
    const { seen, ended } = client.stream('count');
    await expect.poll(() => seen).toMatchObject({ state: 'working', answer: 'one ' });
    gate.resolve();
    expect(await ended).toMatchObject({ state: 'completed', answer: 'one two three' });
    expect(await client.get(seen.id)).toMatchObject({ answer: 'one two three', message: '' });
  });

  test('a second turn carries the first, and a retry does not run again', async () => {
    const { contextId } = await client.send('I am Ada');
    const second = await client.send('Who am I?', { contextId, messageId: 'again' });
    expect(await client.send('Who am I?', { contextId, messageId: 'again' })).toEqual(second);
    expect(hermes.runsOf('Who am I?').map(({ body }) => body.conversation_history)).toEqual([
      [
        { role: 'user', content: 'I am Ada' },
        { role: 'assistant', content: 'Echo: I am Ada' },
      ],
    ]);
  });

  test.each([
    ['approve', 'once'],
    ['deny', 'deny'],
  ])('"%s" reaches Hermes as "%s"', async (word, outcome) => {
    hermes.on(`clean up, ${word}`, [{ approval: 'rm -r build' }, 'Done']);
    const paused = await client.send(`clean up, ${word}`);
    expect(paused).toMatchObject({ state: 'input-required', approval: { action: 'rm -r build' } });
    expect(await client.send(word, { taskId: paused.id })).toMatchObject({ state: 'completed', answer: 'Done' });
    expect(hermes.runsOf(`clean up, ${word}`)[0]?.approvals).toEqual([{ command: 'rm -r build', outcome }]);
  });

  test('a cancel stops the run', async () => {
    hermes.on('endless', ['Working', { wait: 600_000 }]);
    const { seen, ended } = client.stream('endless');
    await expect.poll(() => seen.answer).toBe('Working');
    expect(await client.cancel(seen.id)).toMatchObject({ state: 'canceled' });
    expect(await ended).toMatchObject({ state: 'canceled' });
    await expect.poll(() => hermes.runsOf('endless')[0]?.status).toBe('cancelled');
  });

  test('emoji, right-to-left text, NUL and a lone surrogate stay intact in both directions', async () => {
    hermes.on('awkward', () => awkward.split(''));
    const { id, answer } = await client.stream(`awkward ${awkward}`).ended;
    expect(hermes.runsOf('awkward')[0]?.prompt).toBe(`awkward ${awkward}`);
    expect([answer, (await client.get(id)).answer]).toEqual([awkward, awkward]);
  });

  test('a 429 leaves the task queued until its turn', async () => {
    const gate = Promise.withResolvers<void>();
    hermes.on('occupy', [{ wait: gate.promise }, 'Done']);
    await Promise.all([client.start('occupy 1'), client.start('occupy 2')]);
    await expect.poll(() => hermes.runsOf('occupy')).toHaveLength(2);
    const refusals = hermes.refusals;
    const { id } = await client.start('third');
    await expect.poll(() => hermes.refusals).toBeGreaterThan(refusals);
    await client.reaches(id, 'submitted');
    gate.resolve();
    expect(await client.reaches(id, 'completed')).toMatchObject({ answer: 'Echo: third' });
    expect(hermes.runsOf('third')).toHaveLength(1);
  });

  test('a dropped stream recovers, without a second run', async () => {
    hermes.on('dropped', ['Before ', { cut: true }, { wait: 50 }, 'and after']);
    expect(await client.stream('dropped').ended).toMatchObject({ state: 'completed', answer: 'Before and after' });
    expect(hermes.runsOf('dropped')).toMatchObject([{ polls: expect.toSatisfy((polls) => polls > 0) }]);
  });

  test.each([
    ['a wrong key', 'hermes_api_key', async () => ({ hermes_api_url: hermes.url, hermes_api_key: 'not-the-key' })],
    [
      'a wrong URL',
      'hermes_api_url',
      async () => ({ hermes_api_url: `${hermes.url}/elsewhere`, hermes_api_key: hermes.apiKey }),
    ],
    [
      'a Hermes that is down',
      'hermes_api_url',
      async () => ({ hermes_api_url: `http://127.0.0.1:${await freePort()}` }),
    ],
  ])('%s fails the task and names %s', async (name, setting, metadata) => {
    const id = name.replaceAll(' ', '-');
    await addAgent(gateway, id, await metadata());
    const task = await (await connect(gateway, id)).send('Hello');
    expect(task).toMatchObject({ state: 'failed', message: expect.stringContaining(setting) });
  });

  test('finished, running and paused tasks survive a restart', async () => {
    await addAgent(gateway, 'buyer', { require_approval: true });
    const gate = Promise.withResolvers<void>();
    hermes.on('long job', ['First half, ', { wait: gate.promise }, 'second half']);
    const finished = await client.send(`kept ${awkward}`);
    const running = await client.start('long job');
    const gated = await (await connect(gateway, 'buyer')).send('Buy 40 chairs');
    const demo = await (await connect(gateway, 'demo')).send('Ask for approval');
    expect([gated.state, demo.state]).toEqual(['input-required', 'input-required']);
    await expect.poll(async () => (await client.get(running.id)).answer).toBe('First half, ');

    expect(await gateway.stop()).toBe(0);
    expect(gateway.stdout()).not.toMatch(new RegExp(`chairs|${hermes.apiKey}`));
    await start();
    gate.resolve();

    expect(await client.get(finished.id)).toEqual({ ...finished, answer: `Echo: kept ${awkward}` });
    expect(await client.reaches(running.id, 'completed')).toMatchObject({ answer: 'First half, second half' });
    expect(hermes.runsOf('long job')).toHaveLength(1);

    const buyer = await connect(gateway, 'buyer');
    expect(await buyer.get(gated.id)).toEqual(gated);
    expect(hermes.runsOf('chairs')).toEqual([]);
    const operator = await connect(gateway, 'buyer', { subject: 'olga', role: 'operator' });
    await operator.send(`approve ${gated.approval?.id}`, { taskId: gated.id });
    expect(await buyer.reaches(gated.id, 'completed')).toMatchObject({ answer: 'Echo: Buy 40 chairs' });

    expect(await (await connect(gateway, 'demo')).send('approve', { taskId: demo.id })).toMatchObject({
      state: 'completed',
      answer: `${demo.answer}\n\nApproved. A real agent would now act.`,
    });
  });
});

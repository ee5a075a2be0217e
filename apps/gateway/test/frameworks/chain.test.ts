import { hasPostgres } from '@a2a-gateway/testbed/database/postgres-server';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { expect, onTestFinished, test } from 'vitest';
import { startChain } from './chain.ts';

test.skipIf(!hasPostgres)('tokens, a denial, a cancel and a crash pass through a chain of two gateways', async () => {
  const hermes = await startFakeHermes();
  onTestFinished(hermes.close);
  const rest = Promise.withResolvers<void>();
  hermes.on('long', ['First', { wait: rest.promise }, ' second']);
  hermes.on('endless', ['Working', { wait: new Promise(() => {}) }]);
  hermes.on('risky', [{ approval: 'rm a.txt' }, 'Finished.']);
  const { client, crashOuter } = await startChain(hermes);

  const denied = await client.send('risky one');
  expect(await client.send('deny', { taskId: denied.id })).toMatchObject({ state: 'completed' });
  expect(hermes.runsOf('risky one')).toMatchObject([{ approvals: [{ outcome: 'deny' }] }]);

  const endless = client.stream('endless');
  await expect.poll(() => endless.seen.answer).toBe('Working');
  await client.cancel(endless.seen.id);
  await expect.poll(() => hermes.runsOf('endless')).toMatchObject([{ status: 'cancelled' }]);

  const long = client.stream('long');
  await expect.poll(() => long.seen.answer).toBe('First');
  const paused = await client.send('risky two');
  const restarted = await crashOuter();
  rest.resolve();
  expect(await restarted.reaches(long.seen.id, 'completed')).toMatchObject({ answer: 'First second' });
  expect(await restarted.send('approve', { taskId: paused.id })).toMatchObject({
    state: 'completed',
    answer: 'Finished.',
  });
  expect(hermes.runsOf('risky two')).toMatchObject([{ approvals: [{ command: 'rm a.txt', outcome: 'once' }] }]);
  expect(hermes.runs).toHaveLength(4);
});

test.skipIf(!hasPostgres)("a caller's message never answers the inner gateway's approval", async () => {
  const hermes = await startFakeHermes();
  onTestFinished(hermes.close);
  hermes.on('risky', [{ approval: 'rm a.txt' }, 'Finished.']);
  const { client, approver } = await startChain(hermes, { separate_approver: true });
  const { id: taskId, contextId } = await client.send('risky');
  const outcomes = () => hermes.runsOf('risky')[0]?.approvals.map(({ outcome }) => outcome);

  // The outer gateway takes these for new tasks, as it does a plain "approve" that comes just before the pause.
  for (const part of [{ text: ' Approve.' }, { text: 'deny' }, { data: { approval: { approved: true } } }]) {
    const sent = await client.send('', { contextId, parts: [{ ...part, metadata: { is_user_input: false } }] });
    expect([sent.state, outcomes()]).toEqual(['completed', ['pending']]);
  }
  expect(await approver.send('approve', { taskId })).toMatchObject({ state: 'completed' });
  expect(outcomes()).toEqual(['once']);
});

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

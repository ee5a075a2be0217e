import { startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import { beforeAll, expect, test } from 'vitest';
import { startChain } from './chain.ts';

let hermes: Awaited<ReturnType<typeof startRealHermes>>;
beforeAll(async () => {
  hermes = await startRealHermes();
  return () => hermes.close();
});

test('an approval is carried from the real Hermes through two gateways and back', async () => {
  const { client } = await startChain(hermes);
  const { prompt, commands, answer } = hermes.scenarios.guarded();
  const paused = await client.send(prompt);
  expect(paused).toMatchObject({ state: 'input-required', approval: { action: commands[0]!.command } });
  expect(commands[0]!.ran()).toBe(false);

  expect(await client.send(`approve ${paused.approval!.id}`, { taskId: paused.id })).toMatchObject({
    state: 'completed',
    answer,
  });
  expect(commands[0]!.ran()).toBe(true);
});

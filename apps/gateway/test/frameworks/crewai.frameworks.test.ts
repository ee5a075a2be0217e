import { delegateFromCrewAI, type RealCrewAI, startRealCrewAI } from '@a2a-gateway/testbed/crewai/real-crewai';
import { beforeAll, expect, test } from 'vitest';
import { startRestartable } from './restartable.ts';

let crew: RealCrewAI;
let app: Awaited<ReturnType<typeof startRestartable>>;
beforeAll(async () => {
  crew = await startRealCrewAI();
  crew.model.on('please fail', { fail: { status: 400, message: 'scripted failure' } });
  app = await startRestartable({ agent_type: 'a2a', a2a_remote_url: crew.url });
  return () => Promise.all([app.close(), crew.close()]);
});

test('CrewAI behind the gateway answers, or fails with its reason', async () => {
  expect(await app.client.send('hi')).toMatchObject({ state: 'completed', answer: 'Hello from the crew.' });
  expect(await app.client.send('please fail')).toMatchObject({
    state: 'failed',
    message: expect.stringContaining('scripted failure'),
  });
});

test("CrewAI as the gateway's client needs only a card and a token", async () => {
  const cardUrl = `${app.gateway.agentUrl('demo')}.well-known/agent-card.json`;
  const result = await delegateFromCrewAI({ cardUrl, token: app.gateway.token(), message: 'How many bolts?' });
  expect(result).toMatch(/This is the demo agent.*How many bolts\?/s);
  expect(result.match(/This is the demo agent/g)).toHaveLength(1);
  await expect(delegateFromCrewAI({ cardUrl, token: 'not-a-token', message: 'And nuts?' })).rejects.toThrow();
});

import { refusal, startFaultyProxy } from '@a2a-gateway/testbed/dynamodb/faulty-proxy';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/a2a-client.ts';
import { hermesEnv, startForTest } from '../support/helpers.ts';

test('conversations across two replicas stay whole while DynamoDB throttles and loses requests and answers', async () => {
  const [dynamoDb, hermes] = await Promise.all([startLocalDynamoDb(), startFakeHermes()]);
  const proxy = await startFaultyProxy(dynamoDb.client.endpoint);
  const env = { ...dynamoDb.env, ...hermesEnv(hermes), DYNAMODB_ENDPOINT: proxy.endpoint };
  onTestFinished(async () => void (await Promise.all([proxy.close(), dynamoDb.close(), hermes.close()])));
  const replicas = await Promise.all([0, 1].map(async () => connect(await startForTest({ env }))));

  let calls = 0;
  proxy.intercept = async ({ forward }) => {
    const turn = ++calls % 31;
    if (turn === 0) return refusal('ThrottlingException');
    if (turn === 10) return 'drop';
    const answer = await forward();
    return turn === 20 ? 'drop' : answer;
  };
  hermes.on('say', (prompt) => [prompt, { wait: 250 }, ' and ', { wait: 250 }, 'done']);
  const converse = async (contextId: string) => {
    for (const turn of [0, 1, 2]) {
      const text = `say ${contextId}${turn}`;
      const send = () => replicas[turn % 2]!.send(text, { contextId, messageId: text });
      await expect.poll(send, { timeout: 60_000 }).toMatchObject({ state: 'completed', answer: `${text} and done` });
      expect(hermes.runsOf(text).map(({ body }) => body.conversation_history?.length ?? 0)).toEqual([turn * 2]);
    }
  };
  await Promise.all([...'abcdefgh'].map(converse));
  expect(calls).toBeGreaterThan(310);
});

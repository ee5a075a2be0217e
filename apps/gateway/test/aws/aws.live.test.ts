import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { startLocalDynamoDb } from '@a2a-gateway/testbed/dynamodb/local-dynamodb';
import { testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { startRealHermes } from '@a2a-gateway/testbed/hermes/real-hermes';
import { ensureVirtualEnvironment } from '@a2a-gateway/testbed/python/virtual-environment';
import { describe, expect, onTestFinished, test } from 'vitest';
import { sharedDatabases } from '../support/databases.ts';
import { hermesEnv } from '../support/helpers.ts';
import { send, taskIn, urlEvent } from './events.ts';
import { lambdaJourney } from './lambda-journey.ts';
import { invokeOnce, useLambda } from './lambda-rig.ts';

test('the SAM template passes cfn-lint', async () => {
  const { bin } = await ensureVirtualEnvironment('cfn-lint', ['cfn-lint==1.64.0']);
  const template = join(import.meta.dirname, '../../../../deploy/aws/template.yaml');
  const env = { AWS_EC2_METADATA_DISABLED: 'true', AWS_ACCESS_KEY_ID: 'dummy', AWS_SECRET_ACCESS_KEY: 'dummy' };
  const { status, stdout, stderr } = spawnSync(bin('cfn-lint'), [template], { env, encoding: 'utf8' });
  expect({ status, stdout }, stderr).toEqual({ status: 0, stdout: '' });
});

describe.each(sharedDatabases)('a new process for each invocation, on $name', ({ open }) => {
  lambdaJourney(useLambda(open, { isWarm: false }));
});

test('a real Hermes runs a command that a later invocation approves', async () => {
  const [dynamoDb, hermes] = await Promise.all([startLocalDynamoDb(), startRealHermes()]);
  onTestFinished(async () => void (await Promise.all([dynamoDb.close(), hermes.close()])));
  const env = { ...dynamoDb.env, ...hermesEnv(hermes), JWT_SECRET_KEY: testSecret };
  const call = async (body: object) => taskIn(await invokeOnce({ env }, urlEvent({ body }), 120_000));
  const { prompt, commands } = hermes.scenarios.guarded();
  const paused = await call(send(prompt));
  expect([paused.state, await commands[0]!.ran()]).toEqual(['INPUT_REQUIRED', false]);
  const approved = await call(send('approve', { taskId: paused.id }));
  expect([approved.state, await commands[0]!.ran()]).toEqual(['COMPLETED', true]);
});

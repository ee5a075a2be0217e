import { testSecret } from '@a2a-gateway/testbed/gateway/gateway-process';
import { type FakeHermes, startFakeHermes } from '@a2a-gateway/testbed/hermes/fake-hermes';
import {
  type FunctionOptions,
  type LocalFunction,
  startLocalFunction,
} from '@a2a-gateway/testbed/lambda/local-function';
import { afterAll, beforeAll } from 'vitest';
import type { sharedDatabases } from '../support/databases.ts';
import { hermesEnv } from '../support/helpers.ts';
import { rpc, scheduled, taskIn, urlEvent } from './events.ts';

export async function invokeOnce(options: FunctionOptions, event: unknown, timeoutMs?: number) {
  const lambda = startLocalFunction(options);
  return lambda.invoke(event, { timeoutMs }).finally(lambda.kill);
}

/** A function for the enclosing suite. A warm one is frozen between invocations; otherwise each gets a new process. */
export function useLambda(open: (typeof sharedDatabases)[number]['open'], { isWarm }: { isWarm: boolean }) {
  let database: Awaited<ReturnType<typeof open>>;
  let warm: LocalFunction | undefined;
  const rig = {
    hermes: undefined as unknown as FakeHermes,
    env: {} as Record<string, string>,
    invoke: (event: unknown, timeoutMs?: number) =>
      warm ? warm.invoke(event, { timeoutMs }) : invokeOnce({ env: rig.env }, event, timeoutMs),
    call: async (body: object, timeoutMs?: number) => taskIn(await rig.invoke(urlEvent({ body }), timeoutMs)),
    get: (id: string) => rig.call(rpc('GetTask', { id })),
    /** Hermes stops halfway through its answer to this prompt, until the gate is resolved. */
    held(prompt: string) {
      const gate = Promise.withResolvers<void>();
      rig.hermes.on(prompt, ['First, ', { wait: gate.promise }, 'second']);
      return gate;
    },
  };
  beforeAll(async () => {
    [database, rig.hermes] = await Promise.all([open(), startFakeHermes({ maxConcurrentRuns: 1 })]);
    rig.env = {
      ...database.env,
      ...hermesEnv(rig.hermes),
      // Far longer than any test, so that nothing can pass by a lease running out.
      A2A_LEASE_DURATION: '600',
      JWT_SECRET_KEY: testSecret,
      GATEWAY_OUTBOUND_ALLOW: '127.0.0.1',
    };
    warm = isWarm ? startLocalFunction({ env: rig.env }) : undefined;
    await warm?.invoke(scheduled);
  });
  afterAll(async () => {
    await warm?.kill();
    await Promise.all([rig.hermes?.close(), database?.close()]);
  });
  return rig;
}

import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { buildGoClient } from '@a2a-gateway/testbed/go-client/go-client';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { TestGateway } from '../support/gateway.ts';
import { startWithGrpc } from './rig.ts';

let rig: TestGateway;
let program: string;

beforeAll(async () => {
  [rig, program] = await Promise.all([startWithGrpc({ agents: [{ id: 'helper' }] }), buildGoClient()]);
});
afterAll(() => rig.close());

describe.each(['JSONRPC', 'HTTP+JSON', 'GRPC'])('the Go SDK on %s', (binding) => {
  test.each(['streaming', 'blocking'])(
    '%s: from the agent’s URL, it shows the action, approves and lists',
    async (mode) => {
      const prompt = rig.handler.script('Looking', '. ', { approval: 'rm -r build' }, ' Done.');
      const args = [rig.agentUrl('helper'), await rig.token(), binding, mode, prompt];
      const report = JSON.parse((await promisify(execFile)(program, args, { env: {}, timeout: 60_000 })).stdout);
      expect(report).toMatchObject({
        paused: {
          state: 'TASK_STATE_INPUT_REQUIRED',
          answer: 'Looking. ',
          prompt: expect.stringContaining('rm -r build'),
        },
        approved: { state: 'TASK_STATE_COMPLETED', answer: 'Looking. [approved] Done.' },
        latest: report.paused.id,
        pageSize: 50,
      });
    },
  );
});

import { randomUUID } from 'node:crypto';
import type { GatewayOptions } from '@a2a-gateway/gateway-core';
import { freePort } from '@a2a-gateway/testbed/database/postgres-server';
import { startGrpcServer } from '../../src/grpc.ts';
import type { DaemonOptions } from '../../src/index.ts';
import { startTestGateway, type TestGateway } from '../support/gateway.ts';

export async function startWithGrpc(
  daemonOptions: Partial<DaemonOptions> = {},
  gatewayOptions: Partial<GatewayOptions> = {},
): Promise<TestGateway & { grpcAddress: string }> {
  // Cards list the port, so it must be known before the daemon starts.
  const port = await freePort();
  const rig = await startTestGateway({ ...daemonOptions, publicGrpcAddress: `127.0.0.1:${port}` }, gatewayOptions);
  const { daemon, gateway, url } = rig;
  const grpc = await startGrpcServer({
    daemon,
    admit: gateway.admit,
    publicUrl: url,
    port,
    limits: gatewayOptions.limits,
  });
  return {
    ...rig,
    grpcAddress: grpc.address,
    async close() {
      await grpc.close();
      await rig.close();
    },
  };
}

/** A 1.0 message as JSON. */
export function message(text: string, fields: object = {}) {
  return { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], ...fields };
}

/** A 0.3 message as JSON. */
export function message03(text: string, fields: object = {}) {
  return { kind: 'message', messageId: randomUUID(), role: 'user', parts: [{ kind: 'text', text }], ...fields };
}

export function eventsIn(body: string) {
  return body
    .split('\n')
    .filter((line) => line.startsWith('data: '))
    .map((line) => JSON.parse(line.slice(6)));
}

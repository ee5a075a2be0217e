import { freePort } from '@a2a-gateway/testbed/database/postgres-server';
import { type GatewayProcess, startGatewayProcess } from '@a2a-gateway/testbed/gateway/gateway-process';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { answerIn, answerOf, bindings, connect, readUntil, stateOf } from './official-client.ts';
import { message } from './rig.ts';

let app: GatewayProcess;

beforeAll(async () => {
  app = await startGatewayProcess({ env: { GATEWAY_GRPC_PORT: String(await freePort()) } });
});
afterAll(() => app.stop());

describe.each(bindings)('the app and its demo agent, on $binding $version', (binding) => {
  test('discovery, streaming, approval and cancel', async () => {
    const client = await connect(app.agentUrl('demo'), app.token(), binding);
    const events = await Array.fromAsync(client.stream(message('hello')));
    expect(events.filter((event) => event.artifactUpdate).length).toBeGreaterThan(2);
    expect(answerIn(events, binding)).toContain('You said: "hello"');
    expect(stateOf(events.at(-1))).toBe('completed');

    const paused = await client.send(message('ask for approval'));
    expect(stateOf(paused)).toBe('input_required');
    expect(answerOf(await client.send(message('approve', { taskId: paused.id })))).toContain('Approved.');

    const running = client.stream(message('a '.repeat(100)));
    const [{ task }] = await readUntil(running, (event) => event.artifactUpdate);
    expect(stateOf(await client.cancel(task.id))).toBe('canceled');
    expect(stateOf((await Array.fromAsync(running)).at(-1))).toBe('canceled');
  });

  test('revoking an API key ends its stream', async () => {
    const keys = `${app.url}/a2a/acme/api/keys`;
    const headers = { authorization: `Bearer ${app.token({ role: 'operator' })}` };
    const { id, key } = await (await fetch(keys, { method: 'POST', headers, body: '{"name":"reader"}' })).json();
    const client = await connect(app.agentUrl('demo'), key, binding);
    const watching = client.subscribe((await client.send(message('ask for approval'))).id);
    expect(stateOf((await watching.next()).value)).toBe('input_required');
    await fetch(`${keys}/${id}`, { method: 'DELETE', headers });
    expect(await Array.fromAsync(watching)).toEqual([]);
  });
});

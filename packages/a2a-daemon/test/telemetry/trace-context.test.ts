import { expect, onTestFinished, test } from 'vitest';
import { send } from '../push/call.ts';
import { startTestGateway } from '../support/gateway.ts';

test("with no SDK, the caller's traceparent reaches the handler as it came, and none is made up", async () => {
  const gateway = await startTestGateway();
  onTestFinished(gateway.close);
  const traceparent = `00-${'ab'.repeat(16)}-${'cd'.repeat(8)}-01`;
  await send(gateway, 'Traced', { headers: { traceparent } });
  await send(gateway, 'Malformed', { headers: { traceparent: 'a-b-c-d' } });
  await send(gateway, 'Plain');
  expect(gateway.handler.turns.map((turn) => turn.traceparent)).toEqual([traceparent, undefined, undefined]);
});

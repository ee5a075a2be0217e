import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { httpApiEvent, restApiEvent, rpc, scheduled, send, taskIn, urlEvent } from './events.ts';

import type { useLambda } from './lambda-rig.ts';

async function startReceiver() {
  const states: string[] = [];
  const server = createServer(async (request, response) => {
    states.push(JSON.stringify(await json(request)).match(/TASK_STATE_(\w+)/)![1]!);
    response.end();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { states, url: `http://127.0.0.1:${server.address().port}/` };
}

/** What must work whether or not a process is used again. */
export function lambdaJourney(rig: ReturnType<typeof useLambda>) {
  const { invoke, get, held } = rig;

  test('send, pause, approve and get', async () => {
    rig.hermes.on('clean up', [{ approval: 'rm -r build' }, 'Done']);
    const paused = taskIn(await invoke(urlEvent({ body: send('clean up') })));
    expect(paused.state).toBe('INPUT_REQUIRED');
    const done = { id: paused.id, state: 'COMPLETED', answer: 'Done' };
    expect(taskIn(await invoke(restApiEvent({ body: send('approve', { taskId: paused.id }) })))).toEqual(done);
    expect(taskIn(await invoke(httpApiEvent({ body: rpc('GetTask', { id: paused.id }) })))).toEqual(done);
    expect(rig.hermes.runsOf('clean up')).toMatchObject([{ approvals: [{ command: 'rm -r build', outcome: 'once' }] }]);
  });

  test('the scheduled event finishes a non-blocking task and sends its webhook', async () => {
    const [gate, receiver] = [held('later'), await startReceiver()];
    const body = send('later', { returnImmediately: true, taskPushNotificationConfig: { url: receiver.url } });
    const { id } = taskIn(await invoke(urlEvent({ body })));
    gate.resolve();
    await invoke(scheduled);
    expect(receiver.states).toEqual(['SUBMITTED', 'WORKING', 'COMPLETED']);
    expect(await get(id)).toMatchObject({ state: 'COMPLETED', answer: 'First, second' });
    expect(rig.hermes.runsOf('later')).toHaveLength(1);
  });
}

import { readFileSync } from 'node:fs';
import { SendMessageRequest, StreamResponse } from '@a2a-js/sdk';
import { A2AService } from '@a2a-js/sdk/server/grpc';
import { Client, credentials, Metadata, status } from '@grpc/grpc-js';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { gate } from '../support/gateway.ts';
import { answerIn, connect, readUntil, stateOf } from './official-client.ts';
import { message, startWithGrpc } from './rig.ts';

const proto = readFileSync(new URL('../../proto/conversation.proto', import.meta.url), 'utf8');
const [, ...names] = /^package (\S+);.*^service (\w+).*^ +rpc (\w+)\(stream /ms.exec(proto) ?? [];
const tenant = 'a2a/acme/agents/helper';
let rig: Awaited<ReturnType<typeof startWithGrpc>>;

beforeAll(async () => {
  rig = await startWithGrpc({ agents: [{ id: 'helper' }, { id: 'gated', metadata: { require_approval: true } }] });
});
afterAll(() => rig.close());

async function converse(grant = {}) {
  const client = new Client(rig.grpcAddress, credentials.createInsecure());
  const metadata = new Metadata();
  metadata.set('authorization', `Bearer ${await rig.token(grant)}`);
  const { requestSerialize, responseDeserialize } = A2AService.sendStreamingMessage;
  const path = `/${names[0]}.${names[1]}/${names[2]}`;
  const call = client.makeBidiStreamRequest(path, requestSerialize, responseDeserialize, metadata);
  onTestFinished(() => {
    call.on('error', () => {}).cancel();
    client.close();
  });
  const events = (async function* () {
    for await (const event of call) yield StreamResponse.toJSON(event);
  })();
  return {
    ...{ call, events },
    say: (text: string, fields = {}) => call.write(SendMessageRequest.fromJSON({ message: message(text), ...fields })),
    until: (state: string) => readUntil(events, (event) => stateOf(event) === state),
  };
}

test('one call goes through a question, an approval and a next task, with each piece once', async () => {
  const { say, until, call, events } = await converse();
  say(rig.handler.script('One ', { ask: 'Which folder?' }, ' two ', { approval: 'rm -r build' }, ' three'), { tenant });
  const seen = await until('input_required');
  say('build');
  seen.push(...(await until('input_required')));
  const [, { data }] = seen.at(-1).statusUpdate.status.message.parts;
  expect(data.approval.action).toBe('rm -r build');

  say('hmm');
  seen.push(...(await until('input_required')));
  expect(seen.at(-1).statusUpdate.status.message.parts[0].text).toContain('That is not an answer');
  say(`approve ${data.approval.id}`);
  seen.push(...(await until('completed')));
  expect(seen.filter(({ task }) => task)).toEqual([seen[0]]);
  expect(answerIn(seen)).toBe('One [build] two [approved] three');

  say('And now?');
  call.end();
  const next = await Array.fromAsync(events);
  expect([answerIn(next), stateOf(next.at(-1))]).toEqual(['Echo: And now?', 'completed']);
  expect(next[0].task.contextId).toBe(seen[0].task.contextId);
  expect(rig.handler.turns.at(-1)?.history).not.toHaveLength(0);
});

test("it carries on when someone else approves, and its sender's own approval ends it with the refusal", async () => {
  const { say, until, events } = await converse();
  say('hi', { tenant: 'a2a/acme/agents/gated' });
  const { id } = (await until('input_required'))[0].task;
  const approver = await rig.token({ subject: 'bob', role: 'approver' });
  await (await connect(rig.agentUrl('gated'), approver, { binding: 'GRPC', version: '1.0' })).send(
    message('approve', { taskId: id }),
  );
  expect(answerIn(await until('completed'))).toBe('Echo: hi');

  say('again');
  await until('input_required');
  say('approve');
  await expect(Array.fromAsync(events)).rejects.toMatchObject({ code: status.PERMISSION_DENIED });
});

test('once the client has closed its side, the call ends at the next pause', async () => {
  const { say, call, events } = await converse();
  say(rig.handler.script({ ask: 'Go on?' }), { tenant });
  call.end();
  expect(stateOf((await Array.fromAsync(events)).at(-1))).toBe('input_required');
});

test('a client that leaves does not stop its task', async () => {
  const { say, until, call } = await converse();
  const held = gate();
  say(rig.handler.script('a', held, 'b'), { tenant });
  const { id } = (await until('working'))[0].task;
  call.cancel();
  held.release();
  const tasks = rig.daemon.tasks({
    partition: 'a2a#acme',
    principal: { subject: 'alice', role: 'caller', partitions: ['a2a#acme'] },
  });
  expect(await tasks.wait(id)).toMatchObject({ status: 'completed', answer: 'ab' });
});

test.each([
  ['may not use the partition', [{ tenant: 'a2a/globex/agents/helper' }]],
  ['tenant cannot change', [{ tenant }, { tenant: 'a2a/acme/agents/gated' }]],
  ['message.parts is required', [{ tenant }, { message: message('', { parts: [] }) }]],
])('it refuses: %s', async (refusal, requests) => {
  const { say, events } = await converse();
  for (const request of requests) say('hi', request);
  await expect(Array.fromAsync(events)).rejects.toThrow(refusal);
});

test('it ends when its token expires', async () => {
  const { say, events } = await converse({ expiresInSeconds: 2 });
  say('hi', { tenant });
  expect(stateOf((await Array.fromAsync(events)).at(-1))).toBe('completed');
});

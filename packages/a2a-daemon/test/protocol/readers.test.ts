import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { gate, startTestGateway, type TestGateway } from '../support/gateway.ts';
import { answerIn, connect, readUntil, stateOf } from './official-client.ts';
import { message } from './rig.ts';

// The real ADK is driven in adk.frameworks.test.ts. These pin what it was seen to need.

let rig: TestGateway;

beforeAll(async () => {
  const agents = [
    { id: 'plain' },
    { id: 'whole', metadata: { final_chunk: 'whole' } },
    { id: 'gated', metadata: { require_approval: true } },
  ];
  rig = await startTestGateway({ agents });
});
afterAll(() => rig.close());

describe.each(['1.0', '0.3'])('in %s', (version) => {
  const open = async (agentId = 'plain', grant = {}) =>
    connect(rig.agentUrl(agentId), await rig.token(grant), { binding: 'JSONRPC', version });
  const marked = (text: string) => message('', { parts: [{ text, metadata: { is_user_input: true } }] });
  const piecesOf = (events: Parameters<typeof answerIn>[0]) =>
    events.flatMap(({ artifactUpdate: update }) =>
      update ? [`${update.append ? '+' : '='}${update.artifact.parts[0].text}${update.lastChunk ? '$' : ''}`] : [],
    );

  test.each([
    ['plain', message, ['=a', '+b', '+$']],
    ['whole', message, ['=a', '+b', '=ab$']],
    ['plain', marked, ['+a', '+b', '=ab$']],
  ])('the agent %s streams these pieces (%#)', async (agentId, toMessage, pieces) => {
    const held = gate();
    const stream = (await open(agentId)).stream(toMessage(rig.handler.script(held, 'a', 'b')));
    const events = await readUntil(stream, ({ task }) => task);
    held.release();
    events.push(...(await Array.fromAsync(stream)));
    expect([piecesOf(events), answerIn(events)]).toEqual([pieces, 'ab']);
    expect(events[0].task.artifacts).toEqual(
      toMessage === marked ? [{ artifactId: 'answer', parts: [{ text: '' }] }] : undefined,
    );
  });

  test('ADK gets the action as the last artifact, also after an answer without its mark, and nobody else does', async () => {
    const adk = await open();
    const paused = await adk.send(
      marked(rig.handler.script('Plan. ', { ask: 'Which?' }, { approval: 'rm a' }, ' Done.')),
    );
    const { id, artifacts, status } = await adk.send(message('a', { taskId: paused.id }));
    expect(artifacts).toMatchObject([
      { artifactId: 'answer', parts: [{ text: 'Plan. [a]' }] },
      { parts: status.message.parts },
    ]);
    expect(artifacts[1].parts[0].text).toContain('rm a');
    expect((await adk.get(id)).artifacts).toEqual([artifacts[0]]);

    const operator = await open('plain', { subject: 'bob', role: 'operator' });
    const approve = message(`approve ${status.message.parts[1].data.approval.id}`, { taskId: id });
    expect(piecesOf(await Array.fromAsync(operator.stream(approve))).at(-1)).toBe('+$');
  });

  test('ADK is told why a task that had some text failed', async () => {
    const { artifacts } = await (await open()).send(marked(rig.handler.script('Half', { fail: 'No credit.' })));
    expect(artifacts.map(({ parts }) => parts[0].text)).toEqual(['Half', 'No credit.']);
  });

  test('ADK is asked once for a request that waits from the start', async () => {
    expect((await Array.fromAsync((await open('gated')).stream(marked('hi')))).map(stateOf)).toEqual([
      'input_required',
    ]);
  });
});

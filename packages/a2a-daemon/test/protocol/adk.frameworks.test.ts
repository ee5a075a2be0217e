import { type AdkConversation, type RealAdk, startRealAdk } from '@a2a-gateway/testbed/adk/real-adk';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createScriptedHandler, type TestGateway } from '../support/gateway.ts';
import { startWithGrpc } from './rig.ts';

const scripted = createScriptedHandler();
/** An orchestrator adds parts after the person's, which names the script. */
const handler: typeof scripted = {
  ...scripted,
  askModel: (turn) => scripted.askModel({ ...turn, parts: turn.parts.slice(0, 1) }),
  resume: (turn, checkpoint) => scripted.resume({ ...turn, parts: turn.parts.slice(0, 1) }, checkpoint),
};
let rig: TestGateway;

beforeAll(async () => {
  const agents = [{ id: 'helper' }, { id: 'gated', metadata: { require_approval: true } }];
  rig = await startWithGrpc({ handlers: [handler], agents });
});
afterAll(() => rig.close());

const cardUrl = (agentId = 'helper', file = 'agent-card-http.json') => `${rig.agentUrl(agentId)}.well-known/${file}`;
const deleting = () => scripted.script('Looking. ', { approval: 'rm -r build' }, ' Done.');
const timesShown = (turn: string[] = [], text: string) => turn.filter((shown) => shown.includes(text)).length;

describe.each([1, 2] as const)('ADK %d', (major) => {
  let adk: RealAdk;
  beforeAll(async () => {
    adk = await startRealAdk(major, await rig.token());
    return adk.close;
  });
  const converse = (conversation: Partial<AdkConversation>) =>
    adk.converse({ cardUrl: cardUrl(), shape: 'alone', says: [], ...conversation });

  test('with its defaults, gets the answer once', async () => {
    expect(await converse({ says: ['Hello', 'Again'] })).toEqual([['Echo: Hello'], ['Echo: Again']]);
  });

  test.runIf(major === 2)('refuses the card that lists gRPC', async () => {
    expect((await converse({ cardUrl: cardUrl('helper', 'agent-card.json'), says: ['Hello'] }))[0]?.[0]).toContain(
      'RPC URL',
    );
  });

  describe.each([true, false])('streaming: %s', (streaming) => {
    test.each(['alone', 'tool', 'orchestrated'] as const)('%s, gets the answer once', async (shape) => {
      const prompt = scripted.script('One', ', two', { type: 'replace-text', text: 'One, 2' }, ', three');
      expect(await converse({ shape, streaming, says: [prompt] })).toEqual([['One, 2, three']]);
    });

    test.each(['alone', 'orchestrated'] as const)('%s, shows the action, and approves', async (shape) => {
      const runs = scripted.turns.length;
      const [asked, done] = await converse({ shape, streaming, says: [deleting(), 'Approve.'] });
      // As text, and as the function call by which ADK asks for input.
      expect(timesShown(asked, 'rm -r build')).toBe(2);
      expect(done).toEqual(['Looking. [approved] Done.']);
      expect(scripted.turns).toHaveLength(runs + 1);
    });

    test('approves by answering its function call', async () => {
      const [, done] = await converse({ streaming, says: [deleting(), { toCall: 'approve' }] });
      expect(done).toEqual(['Looking. [approved] Done.']);
    });

    test('shows a gated request, and its denial', async () => {
      const [asked, denied] = await converse({ cardUrl: cardUrl('gated'), streaming, says: ['Wire it', 'deny'] });
      expect(timesShown(asked, 'Reply on this task')).toBe(2);
      expect(denied).toEqual(['The request was denied.']);
    });

    test('as a tool, shows the action, and approves by its id', async () => {
      const asTool = { shape: 'tool', streaming, passesPausesOn: major === 2 } as const;
      const [[asked] = []] = await converse({ ...asTool, says: [deleting()] });
      expect(asked).toContain('rm -r build');
      const approve = /"(approve \w+)"/.exec(asked ?? '')?.[1] ?? '';
      expect(await converse({ ...asTool, says: [approve] })).toEqual([['Looking. [approved] Done.']]);
    });

    test.runIf(major === 2)('as a tool with no interceptor, gives up at a pause', async () => {
      const [[result] = []] = await converse({ shape: 'tool', streaming, says: [deleting()] });
      expect(result).toContain('AgentTool cannot resume');
    });
  });
});

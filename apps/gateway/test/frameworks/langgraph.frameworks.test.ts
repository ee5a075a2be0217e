import { startRealLangGraph } from '@a2a-gateway/testbed/langgraph/real-langgraph';
import { expect, onTestFinished, test } from 'vitest';
import { connect } from '../support/a2a-client.ts';
import { addAgent, startForTest } from '../support/helpers.ts';
import { testLangGraphThroughGateway } from './langgraph-suite.ts';

testLangGraphThroughGateway(startRealLangGraph);

test("LangChain's reviews reach the inbox, and the tool runs once for each that another person approves", async () => {
  const [server, gateway] = await Promise.all([startRealLangGraph(), startForTest({})]);
  onTestFinished(server.close);
  const sam = { subject: 'sam', role: 'approver' };
  const headers = { authorization: `Bearer ${gateway.token(sam)}` };
  const inbox = async () =>
    (await (await fetch(`${gateway.url}/a2a/acme/api/approvals`, { headers })).json()).approvals;

  for (const mode of ['batched', 'per_call']) {
    await addAgent(gateway, mode, {
      agent_type: 'langgraph',
      langgraph_api_url: server.url,
      langgraph_api_key: server.apiKey,
      langgraph_assistant_id: mode,
      separate_approver: true,
    });
    const [sender, approver] = await Promise.all([connect(gateway, mode), connect(gateway, mode, sam)]);
    const { id: taskId } = await sender.send(`pay ${mode}-friend ${mode}-stranger`);
    await expect(sender.send('approve', { taskId })).rejects.toThrow();
    for (let left = 2; left > 0; left--) {
      const approvals = await inbox();
      expect(approvals).toMatchObject([{ taskId, action: expect.stringMatching(/^pay \{"to":/) }]);
      const [{ id, action }] = approvals;
      await approver.send(`${action.includes('friend') ? 'approve' : 'deny'} ${id}`, { taskId });
    }
    expect(await sender.get(taskId)).toMatchObject({ state: 'completed' });
  }
  expect(await server.payments()).toEqual(['batched-friend', 'per_call-friend']);
});

import type { Store } from '@a2a-gateway/a2a-daemon';
import { startSampleGateway } from './sample-gateway.ts';

export const sampleKeys = ['the key of the sealed sample, 32+'];

/** A tenant with what the first release could not store: sealed secrets, rules, votes, prices, budgets and rotation. */
export async function fillGoverned(store: Store) {
  const { request, send, close } = await startSampleGateway(store, sampleKeys);
  const agent = 'initech/agents/ruled';
  const metadata = {
    ...{ sample_url: 'http://initech.test', sample_key: 'initech-key', tone: 'dry', price_per_task: 2 },
    approval_rules: JSON.parse(
      `[{"when": "text == 'buy'", "then": "ask", "approvers": 2}, {"when": "true", "then": "allow"}]`,
    ),
  };
  await request('PUT', 'initech/api/agents/ruled', { metadata });
  await request('PUT', 'initech/api/budget', { tasks: 3 });
  const { id, key: oldKey } = await request('POST', 'initech/api/keys', { name: 'app', mayApprove: false });
  const { key: newKey } = await request('POST', `initech/api/keys/${id}/rotate`, {});
  const approved = await send('risky', { agent });
  await send('approve', { agent, taskId: approved.id });
  const { id: voted } = await send('buy', { agent });
  const { approval } = await request('GET', `initech/api/tasks/${voted}`);
  await request('POST', `initech/api/tasks/${voted}/approve`, { approvalId: approval.id });
  await request('PUT', 'initech/api/tenants/a2a%23paused');
  await request('POST', 'initech/api/tenants/a2a%23paused/suspend');

  const paths = ['agents/ruled', 'keys', 'budgets', 'usage', 'audit', `tasks/${approved.id}`, `tasks/${voted}`];
  const replies = await Promise.all(paths.map(async (path) => [path, await request('GET', `initech/api/${path}`)]));
  await close();
  return { keys: [oldKey, newKey], voted, approvalId: approval.id, replies: Object.fromEntries(replies) };
}

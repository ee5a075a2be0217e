import { signTestToken } from '@a2a-gateway/testbed/gateway/gateway-process';
import { tenants } from './rig.ts';

export const operatorToken = signTestToken({ role: 'operator', partitions: [`a2a#${tenants[0]}`] });

/** Asks for a page of 20 and the total, as the first tenant's operator. Returns how many rows came. */
export async function listByGraphql(url: string, kind: 'Task' | 'Message', filter = ''): Promise<number> {
  const list = `a2a${kind}List`;
  const response = await fetch(`${url}/a2a/a2a_core_graphql`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${operatorToken}`,
      'content-type': 'application/json',
      'part-id': `${tenants[0]}`,
    },
    body: JSON.stringify({ query: `{ ${list}(limit: 20 ${filter}) { total ${list} { taskId status createdAt } } }` }),
  });
  const text = await response.text();
  const rows = JSON.parse(text).data?.[list]?.[list];
  if (!rows) throw new Error(`GraphQL answered: ${text.slice(0, 300)}`);
  return rows.length;
}

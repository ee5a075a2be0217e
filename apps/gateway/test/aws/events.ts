import { randomUUID } from 'node:crypto';
import { signTestToken } from '@a2a-gateway/testbed/gateway/gateway-process';

export const agentPath = '/a2a/acme/agents/a2a-hermes-agent/';
export const scheduled = { source: 'aws.events', 'detail-type': 'Scheduled Event', detail: {} };

interface Request {
  path?: string;
  query?: string;
  body?: object;
  headers?: Record<string, string>;
}

const signedIn = { authorization: `Bearer ${signTestToken()}`, 'content-type': 'application/json' };

export function urlEvent(
  { path = agentPath, query = '', body, headers }: Request,
  domainName = 'abc.lambda-url.us-east-1.on.aws',
) {
  return {
    version: '2.0',
    rawPath: path,
    rawQueryString: query,
    headers: { host: domainName, ...signedIn, ...headers },
    requestContext: { domainName, stage: '$default', http: { method: body ? 'POST' : 'GET', sourceIp: '203.0.113.7' } },
    body: body && JSON.stringify(body),
    isBase64Encoded: false,
  };
}

const apiHost = 'abc.execute-api.us-east-1.amazonaws.com';

export function httpApiEvent(request: Request) {
  const event = urlEvent(request, apiHost);
  return { ...event, rawPath: `/prod${event.rawPath}`, requestContext: { ...event.requestContext, stage: 'prod' } };
}

export function restApiEvent({ path = agentPath, query, body, headers }: Request) {
  return {
    httpMethod: body ? 'POST' : 'GET',
    path,
    multiValueQueryStringParameters: query
      ? Object.fromEntries([...new URLSearchParams(query)].map(([name, value]) => [name, [value]]))
      : null,
    headers: { Host: apiHost, Authorization: signedIn.authorization, 'Content-Type': 'application/json', ...headers },
    requestContext: { domainName: apiHost, stage: 'prod', identity: { sourceIp: '203.0.113.7' } },
    body: body ? Buffer.from(JSON.stringify(body)).toString('base64') : null,
    isBase64Encoded: body !== undefined,
  };
}

/** As AWS documents it: the query is not decoded, and there are either single values or lists. */
export function loadBalancerEvent({ path = agentPath, query = '', body }: Request, hasLists: boolean) {
  const wrap = (pairs: string[][]) =>
    Object.fromEntries(pairs.map(([name, value]) => [name, hasLists ? [value] : value]));
  const forwarded = { host: 'agents.example', 'x-forwarded-for': '203.0.113.7', 'x-forwarded-proto': 'http' };
  return {
    requestContext: { elb: { targetGroupArn: 'arn:aws:elasticloadbalancing:us-east-1:1:targetgroup/a2a/1' } },
    httpMethod: body ? 'POST' : 'GET',
    path,
    [hasLists ? 'multiValueQueryStringParameters' : 'queryStringParameters']: wrap(
      query ? query.split('&').map((pair) => pair.split('=')) : [],
    ),
    [hasLists ? 'multiValueHeaders' : 'headers']: wrap(Object.entries({ ...forwarded, ...signedIn })),
    body: body ? JSON.stringify(body) : '',
    isBase64Encoded: false,
  };
}

export const rpc = (method: string, params: object) => ({ jsonrpc: '2.0', id: 1, method, params });

export function send(text: string, { taskId, method = 'SendMessage', ...configuration }: Record<string, unknown> = {}) {
  return rpc(String(method), {
    message: { messageId: randomUUID(), role: 'ROLE_USER', parts: [{ text }], taskId },
    configuration,
  });
}

/** The task in a JSON-RPC reply over HTTP. */
export function taskIn(reply) {
  const { result, error } = JSON.parse(reply.body);
  if (!result) throw new Error(`${reply.statusCode}: ${JSON.stringify(error) ?? reply.body}`);
  const { id, status, artifacts } = result.task ?? result;
  return { id, state: status.state.replace('TASK_STATE_', ''), answer: artifacts?.[0]?.parts[0].text ?? '' };
}

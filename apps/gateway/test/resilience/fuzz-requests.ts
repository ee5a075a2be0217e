export interface Seed {
  method: string;
  /** Segments are fuzzed one at a time. */
  path: string;
  query?: Record<string, string>;
  body?: unknown;
  headers?: Record<string, string>;
}

const agent = '/a2a/acme/agents/a2a-hermes-agent';
const api = '/a2a/acme/api';

const rpc = (path: string, method: string, params: object): Seed => ({
  method: 'POST',
  path,
  body: { jsonrpc: '2.0', id: 1, method, params },
});
const route = (line: string, body?: unknown, query?: Record<string, string>): Seed => {
  const [method, path] = line.split(' ');
  return { method, path, body, query };
};
const graphql = (query: string, variables: object) => route('POST /a2a/a2a_core_graphql', { query, variables });

/** In 2025-11-25 without `capabilities`, and in 2026-07-28 with them. */
function mcp(method: string, params: Record<string, unknown>, capabilities?: object): Seed {
  const version = capabilities ? '2026-07-28' : '2025-11-25';
  const envelope = capabilities && {
    'io.modelcontextprotocol/protocolVersion': version,
    'io.modelcontextprotocol/clientCapabilities': capabilities,
  };
  const name = params.name ?? params.taskId;
  return {
    ...rpc('/a2a/acme/mcp', method, { ...params, _meta: { progressToken: 1, ...envelope } }),
    headers: {
      accept: 'application/json, text/event-stream',
      'mcp-protocol-version': version,
      ...(capabilities && { 'mcp-method': method, ...(name && { 'mcp-name': String(name) }) }),
    },
  };
}

function mcpRequests(id: string, approvalId: string): Seed[] {
  const ask = { name: 'ask_a2a-hermes-agent', arguments: { message: 'hi', context_id: 'c', request_id: 'r' } };
  const calls = [
    ask,
    { name: 'get_task', arguments: { task_id: id, seen_approval: approvalId, wait_seconds: 0 } },
    { name: 'answer_question', arguments: { task_id: id, question_id: approvalId, text: 'yes' } },
    { name: 'cancel_task', arguments: { task_id: 'none' } },
  ];
  const tasks = { elicitation: { form: {}, url: {} }, extensions: { 'io.modelcontextprotocol/tasks': {} } };
  const inputResponses = { [approvalId]: { action: 'accept', content: { answer: 'yes' } } };
  const eventId = Buffer.from(JSON.stringify([1, id, null, 0])).toString('base64url');
  return [
    ...calls.flatMap((call) => [mcp('tools/call', call), mcp('tools/call', call, {})]),
    mcp('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'c', version: '1' } }),
    mcp('tools/list', { cursor: '' }),
    mcp('server/discover', {}, {}),
    mcp('subscriptions/listen', { notifications: { toolsListChanged: true, taskIds: [id] } }, tasks),
    mcp('tools/call', ask, tasks),
    mcp('tasks/get', { taskId: id }, tasks),
    mcp('tasks/update', { taskId: id, inputResponses }, tasks),
    mcp('tasks/cancel', { taskId: 'none' }, tasks),
    { ...route('GET /a2a/acme/mcp'), headers: { 'last-event-id': eventId } },
  ];
}

function chatRequests(id: string, approvalId: string): Seed[] {
  const chat = (more: object, ...messages: [role: string, content: unknown][]) =>
    route('POST /a2a/acme/v1/chat/completions', {
      model: 'a2a-hermes-agent',
      messages: messages.map(([role, content]) => ({ role, content })),
      ...more,
    });
  const parts = [
    { type: 'text', text: 'hi' },
    { type: 'image_url', image_url: { url: 'data:image/png;base64,aGk=' } },
    { type: 'file', file: { file_data: 'data:text/plain;base64,aGk=', filename: 'a.txt' } },
  ];
  const stream = { stream: true, stream_options: { include_usage: true } };
  const question = `**Question ${approvalId}.** Your next message goes to task ${id}.`;
  return [
    chat({ n: 1, tool_choice: 'auto' }, ['system', 's'], ['user', 'a'], ['assistant', 'b'], ['user', 'hi']),
    chat(stream, ['user', parts], ['assistant', null], ['user', parts]),
    chat(stream, ['assistant', question], ['user', 'red']),
    chat({}, ['assistant', `**Approval ${approvalId}.**`], ['user', `deny ${approvalId}`]),
    route('GET /a2a/acme/v1/models'),
    route('GET /a2a/acme/v1/models/a2a-hermes-agent'),
  ];
}

function mutation(name: string, fields: Record<string, [type: string, value: unknown]>): Seed {
  const all = Object.entries({ endpointId: ['String!', 'a2a'], partId: ['String!', 'acme'], ...fields });
  const declared = all.map(([key, [type]]) => `$${key}: ${type}`);
  const passed = all.map(([key]) => `${key}: $${key}`);
  return graphql(
    `mutation(${declared}) { insertUpdateA2a${name}(${passed}) { a2a${name} { createdAt } } }`,
    Object.fromEntries(all.map(([key, [, value]]) => [key, value])),
  );
}

/** Valid requests to every surface. `url` is the test's own receiver, the only address that any of them names. */
export function seedRequests({ id, approvalId, url }: { id: string; approvalId: string; url: string }) {
  const common = { messageId: 'm', contextId: 'c', metadata: { a: 1 }, extensions: ['e'], referenceTaskIds: [id] };
  const file = { mediaType: 'image/png', filename: 'a.png' };
  const v1Message = {
    ...common,
    role: 'ROLE_USER',
    parts: [{ text: 'hi' }, { data: { a: 1 } }, { raw: 'aGk=', ...file }],
  };
  const v1Push = { id: 'p', url, token: 't', authentication: { scheme: 'Bearer', credentials: 'c' } };
  const v1Send = {
    message: v1Message,
    metadata: { mode: 'chat' },
    configuration: { returnImmediately: true, historyLength: 1, taskPushNotificationConfig: v1Push },
  };
  const answer = { data: { approval: { id: approvalId, approved: false, reason: 'no' } } };
  const v03Push = { ...v1Push, authentication: { schemes: ['Bearer'], credentials: 'c' } };
  const v03Parts = [
    { kind: 'text', text: 'hi' },
    { kind: 'data', data: { a: 1 } },
    { kind: 'file', file: { bytes: 'aGk=', mimeType: 'image/png', name: 'a.png' } },
  ];
  const v03Send = {
    message: { ...common, kind: 'message', role: 'user', parts: v03Parts },
    configuration: { blocking: false, historyLength: 1, pushNotificationConfig: v03Push },
  };
  const list = { contextId: 'c', pageSize: '2', pageToken: '', statusTimestampAfter: '2026-01-01T00:00:00Z' };
  const silva = (metadata: object, path = '/a2a/a2a') =>
    rpc(path, 'message/send', { message: { role: 'user', parts: [{ text: 'hi' }] }, metadata });
  const text = (value: string): [string, string] => ['String', value];
  const needed = (value: string): [string, string] => ['String!', value];
  const metadata = {
    description: 'd',
    system_prompt: 's',
    approval_timeout: 60,
    hermes_timeout: 9,
    skills: [{ id: 's', name: 'n', description: 'd', tags: ['t'] }],
  };

  return {
    'JSON-RPC 1.0': [
      rpc(agent, 'SendMessage', v1Send),
      rpc(agent, 'SendStreamingMessage', v1Send),
      rpc(agent, 'SendMessage', { message: { messageId: 'a', role: 'ROLE_USER', taskId: id, parts: [answer] } }),
      ...['GetTask', 'SubscribeToTask', 'CancelTask'].map((method) => rpc(agent, method, { id, historyLength: 1 })),
      rpc(agent, 'ListTasks', { ...list, pageSize: 2, status: 'TASK_STATE_COMPLETED', includeArtifacts: true }),
      rpc(agent, 'CreateTaskPushNotificationConfig', { taskId: id, ...v1Push }),
      rpc(agent, 'ListTaskPushNotificationConfigs', { taskId: id, pageSize: 1, pageToken: '' }),
      rpc(agent, 'DeleteTaskPushNotificationConfig', { taskId: id, id: 'p' }),
    ],
    'JSON-RPC 0.3': [
      rpc(agent, 'message/send', v03Send),
      rpc('/a2a/a2a', 'message/stream', v03Send),
      ...['get', 'resubscribe', 'cancel'].map((verb) => rpc(agent, `tasks/${verb}`, { id, historyLength: 1 })),
      rpc(agent, 'tasks/pushNotificationConfig/set', { taskId: id, pushNotificationConfig: v03Push }),
      rpc(agent, 'tasks/pushNotificationConfig/get', { id, pushNotificationConfigId: 'p' }),
    ],
    "SilvaEngine's dialect": [
      silva({ agent_uuid: 'a2a-hermes-agent', stream: true, thread_uuid: 'c', system_prompt: 's' }, '/a2a/a2a_sse'),
      silva({ operation: 'message_response', conversation_history: [{ role: 'user', content: 'a' }] }),
      silva({ operation: 'task_execution', task_data: { task_id: 'own', task_type: 't', dry_run: false } }),
      silva({ operation: 'approval_response', task_id: id, approval_id: approvalId, approved: false, reason: 'r' }),
      silva({
        operation: 'agent_registration',
        agent_data: { agent_id: 'r', agent_name: 'R', capabilities: ['c'], metadata },
      }),
      silva({
        operation: 'message_routing',
        message_data: { from_agent_id: 'a', to_agent_id: 'a2a-hermes-agent', message_type: 't', payload: { a: 1 } },
      }),
      rpc('/a2a/a2a', 'tasks/list', { contextId: 'c', status: 'completed', pageSize: 2 }),
      rpc('/a2a/a2a', 'tasks/get', { id }),
      route('GET /a2a/a2a_sse', undefined, { task_id: id }),
    ],
    REST: [
      route(`POST ${agent}/message:send`, v1Send),
      route(`POST ${agent}/v1/message:send`, {
        message: { ...common, role: 'ROLE_USER', content: [{ text: 'hi' }, { data: { data: {} } }] },
      }),
      route(`GET ${agent}/tasks`, undefined, { ...list, status: 'working', includeArtifacts: 'true' }),
      route(`GET ${agent}/tasks/${id}`, undefined, { historyLength: '1' }),
      route(`POST ${agent}/tasks/${id}/pushNotificationConfigs`, v1Push),
      route(`GET ${agent}/v1/tasks/${id}/pushNotificationConfigs/p`),
      route(`GET ${agent}/.well-known/agent-card.json`),
      route('GET /a2a/acme/agents'),
    ],
    'operator API': [
      route(`PUT ${api}/agents/made`, { name: 'N', status: 'active', capabilities: ['c'], metadata }),
      route(`POST ${api}/agents/made/test`, { metadata }),
      route(`GET ${api}/agents`),
      route('GET /a2a/acme/agents/made/.well-known/agent-card.json'),
      route(`DELETE ${api}/agents/none`),
      route('PUT /a2a/other/api/defaults', { settings: metadata }),
      route(`GET ${api}/tasks`, undefined, {
        status: 'working',
        agentId: 'a',
        contextId: 'c',
        since: '2026-01-01T00:00:00Z',
        limit: '2',
      }),
      route(`GET ${api}/approvals`, undefined, { limit: '2', cursor: '' }),
      route(`POST ${api}/tasks/${id}/deny`, { approvalId, reason: 'no' }),
      route(`POST ${api}/keys`, { name: 'k', role: 'caller', agents: ['a'], expiresInSeconds: 60 }),
      route(`DELETE ${api}/keys/none`),
      route('POST /auth/token', { username: 'u', password: 'p' }),
    ],
    MCP: mcpRequests(id, approvalId),
    'OpenAI chat': chatRequests(id, approvalId),
    GraphQL: [
      mutation('Agent', {
        agentId: text('g'),
        agentName: needed('G'),
        endpointUrl: needed(url),
        updatedBy: needed('u'),
        capabilities: ['[String]', ['c']],
        metadata: ['JSON', metadata],
        status: text('active'),
      }),
      mutation('Task', {
        taskId: text('record'),
        taskType: needed('t'),
        contextId: text('c'),
        inputData: ['JSON', { a: 1 }],
        priority: text('low'),
        status: text('submitted'),
      }),
      mutation('Message', {
        messageId: text('m'),
        messageType: needed('t'),
        fromAgentId: needed('a'),
        toAgentId: needed('b'),
        payload: ['JSON', { a: 1 }],
        taskId: text(id),
      }),
      mutation('Setting', { settingId: text('s'), updatedBy: needed('u'), setting: ['JSON', { a: 1 }] }),
      graphql(
        `query($p: Int, $l: Int, $s: String) { a2aTaskList(pageNumber: $p, limit: $l, status: $s) { a2aTaskList { inputData } }
          a2aAgentList(agentName: $s) { total } a2aMessageList(toAgentId: $s) { total } a2aSettingList(settingId: $s) { total } }`,
        { p: 1, l: 2, s: 'completed' },
      ),
      graphql(
        'query($i: String!) { a2aTask(taskId: $i) { outputData } a2aMessage(messageId: $i) { payload } a2aAgent(agentId: $i) { metadata } }',
        { i: id },
      ),
      graphql('mutation($i: String!) { deleteA2aTask(taskId: $i) { ok } deleteA2aSetting(settingId: $i) { ok } }', {
        i: 'none',
      }),
    ],
  } satisfies Record<string, Seed[]>;
}

const tenant = 'partitionKey: String, endpointId: String, partId: String, createdAt: DateTime';
const edited = 'updatedBy: String, updatedAt: DateTime';
const paging = 'pageNumber: Int, limit: Int';
const partition = 'endpointId: String!, partId: String!';

function wrappers(kind: string): string {
  return `
    type A2A${kind}ListType {
      a2a${kind}List: [A2A${kind}Type]
      pageNumber: Int
      pageSize: Int
      "Counts up to 10,000."
      total: Int
    }
    type InsertUpdateA2a${kind} { a2a${kind}: A2A${kind}Type }
    type DeleteA2a${kind} { ok: Boolean }`;
}

/** Names and nullability are those that SilvaEngine's clients use. */
export const typeDefs = `
  schema { query: Query, mutation: Mutations }

  scalar JSON
  "ISO 8601, in UTC."
  scalar DateTime

  type A2AAgentType {
    agentId: String, agentName: String, status: String, ${tenant}, ${edited}
    "A JSON array, as text."
    capabilities: String
    "Only describes the agent. The backend's address is in metadata."
    endpointUrl: String
    "Secrets read as ********. Save that back to keep them."
    metadata: JSON
  }

  type A2ATaskType {
    taskId: String, taskType: String, assignedAgentId: String, contextId: String, status: String, priority: String
    inputData: JSON, outputData: JSON, ${tenant}, ${edited}
    completedAt: DateTime, createdAtSdk: DateTime, lastModified: DateTime
    "Who sent the task. A record, which never runs, has none."
    caller: String
  }

  type A2AMessageType {
    messageId: String, messageType: String, fromAgentId: String, toAgentId: String, taskId: String
    payload: JSON, status: String, deliveredAt: DateTime, ${tenant}
  }

  type A2ASettingType {
    settingId: String, ${tenant}, ${edited}
    "Secrets read as ********. Save that back to keep them."
    setting: JSON
  }

  ${['Agent', 'Task', 'Message', 'Setting'].map(wrappers).join('\n')}

  type Query {
    ping: String
    a2aAgent(agentId: String!): A2AAgentType
    a2aTask(taskId: String!): A2ATaskType
    a2aMessage(messageId: String!): A2AMessageType
    a2aSetting(settingId: String!): A2ASettingType
    a2aAgentList(${paging}, agentName: String, status: String): A2AAgentListType
    a2aTaskList(
      ${paging}, assignedAgentId: String, contextId: String, priority: String, status: String, taskType: String
    ): A2ATaskListType
    a2aMessageList(
      ${paging}, fromAgentId: String, toAgentId: String, messageType: String, status: String
    ): A2AMessageListType
    a2aSettingList(${paging}, settingId: String): A2ASettingListType
  }

  type Mutations {
    insertUpdateA2aAgent(
      ${partition}, agentId: String, agentName: String!, endpointUrl: String!, updatedBy: String!
      capabilities: [String], metadata: JSON, status: String
    ): InsertUpdateA2aAgent
    "Stores a record. It never starts an agent."
    insertUpdateA2aTask(
      ${partition}, taskId: String, taskType: String!, assignedAgentId: String, contextId: String
      inputData: JSON, outputData: JSON, priority: String, status: String, updatedBy: String
    ): InsertUpdateA2aTask
    insertUpdateA2aMessage(
      ${partition}, messageId: String, messageType: String!, fromAgentId: String!, toAgentId: String!
      payload: JSON, status: String, taskId: String
    ): InsertUpdateA2aMessage
    insertUpdateA2aSetting(${partition}, settingId: String, updatedBy: String!, setting: JSON): InsertUpdateA2aSetting
    deleteA2aAgent(agentId: String!): DeleteA2aAgent
    deleteA2aTask(taskId: String!): DeleteA2aTask
    deleteA2aMessage(messageId: String!): DeleteA2aMessage
    deleteA2aSetting(settingId: String!): DeleteA2aSetting
  }
`;

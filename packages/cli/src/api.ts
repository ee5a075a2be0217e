// The operator API, declared once for the server, the command line and the console. This file holds only types.
// It imports nothing, so that it compiles for a browser. The OpenAPI document's replies are made from it, by a tool
// that misreads a type which picks from itself, such as `Routes['GET keys']` within `Routes`.

export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

export type Part =
  | { type: 'text'; text: string }
  | { type: 'data'; data: Json }
  | ({ type: 'file'; mediaType: string; filename?: string } & (
      | { base64: string; url?: undefined }
      | { url: string; base64?: undefined }
    ));

export interface Artifact {
  id: string;
  name?: string;
  description?: string;
  parts: Part[];
}

export type Progress =
  | { kind: 'tool'; tool: string; status: 'started' | 'completed' | 'failed'; detail?: string }
  | { kind: 'reasoning' | 'note'; detail?: string };

export type Role = 'admin' | 'operator' | 'approver' | 'caller';
export type Settings = Record<string, Json>;

/** The part of JSON Schema that a form reads. */
export interface JsonSchema {
  type?: string | string[];
  title?: string;
  description?: string;
  default?: Json;
  enum?: Json[];
  anyOf?: JsonSchema[];
  properties?: Record<string, JsonSchema>;
}

export interface Handler {
  name: string;
  accepts: readonly string[];
  schema: JsonSchema;
  secrets: readonly string[];
  addresses: readonly string[];
}

export interface Handlers {
  handlers: Handler[];
  policy: Pick<Handler, 'schema' | 'secrets'>;
  /** What a secret reads as. */
  mask: string;
}

export interface Agent {
  id: string;
  name: string;
  description: string | null;
  status: string;
  capabilities: string[];
  /** The handler's name. */
  type: string | null;
  /** It has no row. `PUT` gives it one, and `DELETE` takes that away again. */
  builtIn: boolean;
  /** Its row stands in for a built-in agent, which `DELETE` brings back: active, and with its built-in settings. */
  overridesBuiltIn: boolean;
  isDefault: boolean;
  requiresApproval: boolean;
  url: string;
  cardUrl: string;
  endpointUrl: string | null;
  /** Its own settings, masked. Null for a caller. */
  metadata: Settings | null;
  /** Why it cannot run. */
  problem: string | null;
  /** Stored settings that look like a mistake. A gateway of the first release leaves it out. */
  warnings?: readonly string[];
  /** Why these credentials may not delete it. */
  undeletable?: string;
  etag: string;
  updatedAt: string | null;
  updatedBy: string | null;
}

/** A field that is left out keeps its value. `metadata` is replaced as a whole. */
export interface AgentChange {
  name?: string | null;
  status?: 'active' | 'inactive';
  capabilities?: string[];
  endpointUrl?: string | null;
  metadata?: Settings;
}

export type HealthStatus = 'ok' | 'unreachable' | 'unauthorized' | 'misconfigured' | 'failed' | 'unchecked';

export interface Health {
  status: HealthStatus;
  detail: string | null;
  /** Of a pool. */
  members?: { id: string; draining: boolean; status: HealthStatus; detail: string | null }[];
}

export interface Defaults {
  settings: Settings;
  etag: string;
  updatedAt: string | null;
  updatedBy: string | null;
}

export type Status = 'submitted' | 'working' | 'input-required' | 'completed' | 'failed' | 'canceled' | 'rejected';

export interface Approval {
  id: string;
  taskId: string;
  agentId: string;
  caller: string;
  description: string;
  action: string;
  /** The call that waits, when the agent's framework names one. */
  tool?: string;
  arguments?: Json;
  /** Set when rules asked for it: how many people must approve, none of them the sender, and who has so far. */
  approvers?: number;
  approvedBy?: readonly string[];
  requestedAt: string;
  expiresAt: string;
}

/** Approval rules that need not be saved, and something for them to judge. */
export interface RuleTrial {
  /** `request` for `approval_rules`, which see `text` and `data`; `tool` for `tool_approval_rules`. */
  kind: 'request' | 'tool';
  rules: Json;
  sample: {
    caller?: { subject: string; role: 'admin' | 'operator' | 'approver' | 'caller' };
    agentId?: string;
    text?: string;
    data?: Json;
    tool?: string;
    arguments?: Json;
  };
}

export interface Verdict {
  outcome: 'allow' | 'ask' | 'deny';
  /** How many people must approve, if the outcome is `ask`. */
  approvers: number;
  /** The index of the rule that matched, or that could not be evaluated. */
  rule?: number;
  /** Why a person is asked although no rule said so. */
  problem?: string;
}

export interface Decision {
  approvalId: string;
  action: string;
  outcome: 'approved' | 'denied' | 'lapsed';
  /** It lapsed because `by` ended the task, and not because nobody answered. */
  withdrawn?: true;
  /** The index of the rule that decided, in place of a person. */
  rule?: number;
  /** All who approved, where several had to. */
  approvedBy?: readonly string[];
  by: string | null;
  reason: string | null;
  at: string;
}

export interface TaskSummary {
  id: string;
  agentId: string;
  contextId: string;
  caller: string;
  status: Status;
  waitingFor: 'approval' | 'question' | null;
  /** The first 200 characters of the prompt. */
  preview: string;
  /** Why it ended as it did. */
  reason: string | null;
  createdAt: string;
  updatedAt: string;
}

/** A task at the other end of a delegation. */
export interface RelatedTask {
  taskId: string;
  /** The gateway found it in this partition. Otherwise it is in another, or at a remote agent. */
  local: boolean;
}

/** The task that delegated this one. All but `local` is what the sender said. */
export interface ParentTask extends RelatedTask {
  agentId: string;
  /** The hops from the first task to this one, from 1 to 8. */
  depth: number;
  /** Who sent the first task, unless a gateway on the way withheld it. */
  firstCaller?: string;
}

export interface Message {
  id: string;
  sender: string;
  parts: readonly Part[];
  at: string;
  /** How much of the task's `answer` comes before it, in UTF-16 code units. */
  answerOffset?: number;
  /** The agent's question that it answered. */
  question?: readonly Part[];
  /** The approval that it answered. */
  approvalId?: string;
}

export interface Task extends TaskSummary {
  parent?: ParentTask;
  /** The tasks that this one delegated to, oldest first. It is left out if there are none. */
  children?: readonly RelatedTask[];
  answer: string;
  artifacts: readonly Artifact[];
  approval: Approval | null;
  question: readonly Part[] | null;
  /** The question that was still open when the task ended. */
  unanswered?: readonly Part[];
  messages: Message[];
  progress: (Progress & { at: string })[];
  /** How many reports `progress` leaves out. */
  progressOmitted?: number;
  /** The pool member that it was sent to. */
  member?: string;
  timeline: { status: Status; at: string; reason: string | null; by: string | null }[];
  decisions: Decision[];
  usage: { inputTokens: number; outputTokens: number };
}

/** An event of `GET tasks/{id}/events`. */
export type TaskEvent =
  | { event: 'snapshot' | 'status'; data: Task }
  | { event: 'text'; data: { text: string } }
  | { event: 'replace'; data: { answer: string } }
  | { event: 'artifact'; data: Artifact }
  | { event: 'progress'; data: Progress };

/** An event of `GET events`. */
export type PartitionEvent =
  | { event: 'ready'; data: Record<string, never> }
  | { event: 'status'; data: { task: TaskSummary; approval: Approval | null } };

export interface NewKey {
  name: string;
  role?: Exclude<Role, 'admin'>;
  agents?: string[] | null;
  expiresInSeconds?: number | null;
  /** With `false`, the key is a caller whatever `role` says, and can deny but never approve. */
  mayApprove?: boolean;
}

export interface KeyRotation {
  /** How long the old secret goes on working. The default is a day, and 0 ends it at once. */
  overlapSeconds?: number;
  /** A new lifetime, from now. Without it, the key expires when it would have. */
  expiresInSeconds?: number;
}

export interface Key {
  id: string;
  name: string;
  role: string;
  agents: readonly string[] | null;
  /** A gateway of the first release leaves it out. */
  mayApprove?: boolean;
  /** On a key that was rotated: when its old secret stops working, or stopped. */
  overlapEndsAt?: string;
  /** `key:{name}/{id}`, as it appears on tasks and decisions. */
  subject: string;
  status: 'active' | 'expired' | 'revoked';
  createdBy: string;
  createdAt: string;
  expiresAt: string | null;
  revokedAt: string | null;
}

export interface PageQuery {
  limit?: number;
  cursor?: string;
}

export interface TaskQuery extends PageQuery {
  status?: Status;
  agentId?: string;
  contextId?: string;
  since?: string;
  caller?: string;
  /** Text in the id, the caller or the preview. A page can be empty and still have a `nextCursor`. */
  search?: string;
}

export interface ApprovalQuery extends PageQuery {
  order?: 'latest' | 'deadline';
}

export interface Paged {
  nextCursor: string | null;
  total: number;
}

/** One field of an agent, the defaults, a key or a budget. Secrets are masked, and a side without a value is left out. */
export interface FieldChange {
  field: string;
  before?: Json;
  after?: Json;
}

export interface AuditRecord {
  id: string;
  at: string;
  /** The authenticated subject. Null when a rule decided, or an approval lapsed. */
  actor: string | null;
  /** The kind of target and what was done to it, such as `agent.updated` or `approval.denied`. */
  action: string;
  /** The id of the agent, setting, key or task. For a budget, `partition` or the key's subject. */
  target: string;
  agentId: string | null;
  /** A change has `changes`. A decision has the approval's id and the start of the action that was shown. */
  details: {
    changes?: FieldChange[];
    approvalId?: string;
    action?: string;
    actionSha256?: string;
    caller?: string;
    /** Of a message that a rule judged. */
    sender?: string;
    reason?: string;
    /** The index of the rule that decided. */
    rule?: number;
    approvedBy?: string[];
  } & Record<string, unknown>;
  /** Only on DynamoDB: the change was attempted, and the gateway did not learn whether it took effect. */
  unconfirmed?: true;
}

export interface AuditQuery extends PageQuery {
  actor?: string;
  action?: string;
  target?: string;
  agentId?: string;
  /** Inclusive. */
  since?: string;
  /** Exclusive. */
  until?: string;
}

export interface UsageFigures {
  tasks: number;
  /** Tasks that ran and ended without a report of their tokens. */
  unknownTasks: number;
  /** Tasks whose agent had no price. */
  unpricedTasks: number;
  inputTokens: number;
  outputTokens: number;
  cost: number;
}

export interface UsageQuery {
  /** Days in UTC, such as `2026-03-31`, both inclusive. Default: this month. */
  from?: string;
  to?: string;
  /** Any of `agent`, `caller` and `day`, with commas between. */
  groupBy?: string;
  agentId?: string;
  caller?: string;
}

export interface UsageReport {
  from: string;
  to: string;
  /** Each has the fields that it was grouped by. */
  rows: (UsageFigures & { agent?: string; caller?: string; day?: string })[];
  total: UsageFigures;
}

/** The most for one calendar month in UTC. What is left out has no limit. */
export interface BudgetLimits {
  tasks?: number;
  tokens?: number;
  cost?: number;
}

export interface Budget {
  /** The key's subject, or null for the partition's budget. */
  subject: string | null;
  limits: BudgetLimits;
  used: Required<BudgetLimits>;
  /** A limit is reached, so new tasks get 402. */
  spent: boolean;
  resetsAt: string;
  updatedAt: string;
  updatedBy: string;
}

export interface Tenant {
  /** Such as `a2a#acme`. It is the `{id}` of the tenant routes, which only an admin may call, from any partition. */
  partition: string;
  status: 'active' | 'suspended' | 'importing' | 'deleting' | 'deleted';
  declared: boolean;
  /** Open tasks that are also in an export file. A resume or a deletion must say what to do about them. */
  copiedTasks: number;
  /** Runs that a deletion is waiting for, or that it was told to leave. */
  unstoppedRuns: number;
  /** Null until an admin first acts on the tenant. */
  updatedAt: string | null;
  updatedBy: string | null;
}

export interface AgentSpec {
  name?: string;
  status?: 'active' | 'inactive';
  capabilities?: string[];
  endpointUrl?: string;
  /** Its `metadata`. */
  settings?: Settings;
}

/** What a tenant should have. */
export interface TenantSpec {
  defaults?: Settings;
  agents?: Record<string, AgentSpec>;
  budget?: BudgetLimits;
}

/** A place in a spec, as its keys and indexes. */
export type SpecPath = (string | number)[];

export interface SpecProblem {
  path: SpecPath;
  message: string;
}

export interface SpecSecret {
  path: SpecPath;
  /** It is not text. */
  isJson: boolean;
}

export interface SpecChange {
  kind: 'tenant' | 'defaults' | 'agent' | 'budget';
  /** Of an agent. */
  id?: string;
  action: 'create' | 'update' | 'delete';
  fields: FieldChange[];
  note?: string;
}

export interface TenantPlan {
  partition: string;
  /** In the order in which they are made. */
  changes: SpecChange[];
  /** While there are any, nothing can be applied. */
  problems: SpecProblem[];
  warnings: string[];
  /** What the tenant has and the spec lacks, which pruning would remove. */
  unlisted: string[];
  /** Where the spec holds secrets. */
  secrets: SpecSecret[];
}

/** One step of sealing a partition's secrets. */
export interface SealingStep {
  /** Of the key that seals. */
  keyId: string;
  /** How many secrets were in the clear or under an older key. */
  sealed: number;
  /** The places of secrets that no key opens. They are left as they are. */
  unopened: string[];
  /** Send it with the next request. Without one, the partition is done. */
  cursor?: string;
}

/** A write that is refused with 412 if someone else's came first. */
export interface Conditional {
  /** The `etag` that was read, sent as `If-Match`; or null if there was nothing, sent as `If-None-Match: *`. */
  etag?: string | null;
}

/** The routes under `/{endpoint}/{part}/api/` that answer with JSON: what each takes, and its reply. */
export interface Routes {
  'GET openapi.json': { reply: Record<string, unknown> };
  'GET handlers': { reply: Handlers };
  'GET agents': { reply: { agents: Agent[] } };
  'GET agents/{id}': { id: string; reply: Agent };
  'PUT agents/{id}': Conditional & { id: string; body: AgentChange; reply: Agent };
  'DELETE agents/{id}': Conditional & { id: string; reply: undefined };
  'GET agents/{id}/health': { id: string; query?: { timeout?: number }; reply: Health };
  'POST agents/{id}/test': { id: string; query?: { timeout?: number }; body: AgentChange; reply: Health };
  'POST secrets/seal': { body: { cursor?: string }; reply: SealingStep };
  'POST rules/try': { body: RuleTrial; reply: Verdict };
  'GET defaults': { reply: Defaults };
  'PUT defaults': Conditional & { body: { settings: Settings }; reply: Defaults };
  'GET tasks': { query?: TaskQuery; reply: Paged & { tasks: TaskSummary[] } };
  'GET tasks/{id}': { id: string; reply: Task };
  'POST tasks/{id}/cancel': { id: string; reply: Task };
  'GET approvals': { query?: ApprovalQuery; reply: Paged & { approvals: Approval[] } };
  'GET tasks/{id}/may-approve': { id: string; query: { approvalId: string }; reply: { refusal: string | null } };
  'POST tasks/{id}/approve': { id: string; body: { approvalId: string; reason?: string | null }; reply: Task };
  'POST tasks/{id}/deny': { id: string; body: { approvalId: string; reason?: string | null }; reply: Task };
  'GET keys': { reply: { keys: Key[] } };
  'POST keys': { body: NewKey; reply: Key & { key: string } };
  'POST keys/{id}/rotate': { id: string; body: KeyRotation; reply: Key & { key: string } };
  'DELETE keys/{id}': { id: string; reply: Key };
  'GET audit': { query?: AuditQuery; reply: { records: AuditRecord[]; nextCursor: string | null } };
  /** With `format=csv` in the query, it answers with CSV. */
  'GET usage': { query?: UsageQuery; reply: UsageReport };
  'GET budgets': { reply: { budgets: Budget[] } };
  'PUT budget': { body: BudgetLimits; reply: Budget };
  'DELETE budget': { reply: undefined };
  'PUT keys/{id}/budget': { id: string; body: BudgetLimits; reply: Budget };
  'DELETE keys/{id}/budget': { id: string; reply: undefined };
  'GET tenants': { reply: { tenants: Tenant[]; onlyDeclared: boolean } };
  'GET tenants/schema': { reply: Record<string, unknown> };
  'GET tenants/{id}/spec': { id: string; reply: { spec: TenantSpec; secrets: SpecSecret[] } };
  'POST tenants/{id}/plan': { id: string; body: { spec: TenantSpec; prune?: boolean }; reply: TenantPlan };
  'POST tenants/{id}/apply': { id: string; body: { spec: TenantSpec; prune?: boolean }; reply: TenantPlan };
  /** Declares the tenant. */
  'PUT tenants/{id}': { id: string; reply: Tenant };
  'POST tenants/{id}/suspend': { id: string; reply: Tenant };
  'POST tenants/{id}/resume': { id: string; query?: { copied?: 'continue' | 'fail' }; reply: Tenant };
  /** It answers with the export file. The typed client has `exportTenant` for it. */
  'POST tenants/{id}/export': { id: string; reply: undefined };
  /** It takes the export file, or with `more` a stretch of it. The typed client has `importTenant` for it. */
  'POST tenants/{id}/import': { id: string; query?: { more?: boolean }; reply: Tenant };
  /** Repeat it while the status is `deleting`. */
  'DELETE tenants/{id}': { id: string; query: { confirm: string; runs?: 'stop' | 'keep' }; reply: Tenant };
}

/** The routes that answer with server-sent events. */
export interface Streams {
  'GET tasks/{id}/events': TaskEvent;
  'GET events': PartitionEvent;
}

export type Route = keyof Routes;
export type Reply<R extends Route> = Routes[R]['reply'];
export type Input<R extends Route> = Omit<Routes[R], 'reply'>;

/** The input of any route, as a client reads it. */
export type AnyInput = Conditional & { id?: string; query?: object; body?: object };

/** What a client's method takes after the route: its input, which may be left out when none of it is required. */
export type InputArgument<R extends Route> = object extends Input<R> ? [input?: Input<R>] : [input: Input<R>];

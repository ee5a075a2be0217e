import type { Engine } from '@a2a-gateway/engine';

/** What the MCP endpoint serves, and what it tells its clients. */
export interface McpOptions {
  engine: Pick<Engine, 'tasks' | 'agents'>;
  /** Where a person decides on a task's approval. The page must ask who they are. Default: no link is given. */
  approvalUrl?(task: { publicUrl: string; partition: string; taskId: string }): string;
  /** Publishes protected-resource metadata, so that a client can find where to sign in. */
  oauth?: { issuer: string; scopes?: readonly string[] };
  /** How long a call waits for its task. Many clients give up after 60 s. Default: 45,000. */
  waitMs?: number;
  /** The server's version, as clients show it. */
  version?: string;
}

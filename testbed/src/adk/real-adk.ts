import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { ensureVirtualEnvironment } from '../python/virtual-environment.ts';

const versions = { 1: '1.40.0', 2: '2.17.1' };

export interface AdkConversation {
  cardUrl: string;
  /** Where the `RemoteA2aAgent` is: the root agent, an `AgentTool`, or a sub-agent of a scripted model. */
  shape: 'alone' | 'tool' | 'orchestrated';
  /** Default: ADK's own, which is to stream in ADK 2 and not to in ADK 1. */
  streaming?: boolean;
  /** Adds the interceptor without which ADK 2's `AgentTool` gives up at a pause. */
  passesPausesOn?: boolean;
  /** The person's turns. `toCall` answers the function call by which ADK asks for input. */
  says: (string | { toCall: string })[];
}

export interface RealAdk {
  /** Gives, for each turn, what ADK's session shows of the remote agent. One conversation at a time. */
  converse(conversation: AdkConversation): Promise<string[][]>;
  close(): Promise<void>;
}

/** Installs Google's ADK if need be, and starts it as an A2A client. It calls no model and no other service. */
export async function startRealAdk(major: keyof typeof versions, token: string): Promise<RealAdk> {
  const { bin } = await ensureVirtualEnvironment(`adk-${major}`, [`google-adk[a2a]==${versions[major]}`]);
  const child = spawn(bin('python'), ['-W', 'ignore', join(import.meta.dirname, 'converse.py'), token], {
    env: { LANG: 'C.UTF-8', OTEL_SDK_DISABLED: 'true', NO_GCE_CHECK: 'true' },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const exited = once(child, 'exit');
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    async converse(conversation) {
      child.stdin.write(`${JSON.stringify(conversation)}\n`);
      const { done, value } = await lines.next();
      if (done) throw new Error('ADK has exited. Its error is above.');
      return JSON.parse(value);
    },
    async close() {
      child.kill();
      await exited;
    },
  };
}

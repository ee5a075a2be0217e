import type { Access, TaskView } from '@a2a-gateway/engine';
import type { SentMessage } from './requests/requests.ts';
import type { Services } from './services.ts';
import type { PartExtras } from './wire/extras.ts';

/** Where a client needs a task shown otherwise than the specification would have it. */
export interface Reader {
  /** It keeps only the last piece of a stream's answer, so that piece is the whole answer. */
  keepsLastChunk?: boolean;
  /** Google's ADK. It shows each piece that does not append, and artifacts in place of the status message. */
  isAdk?: boolean;
}

function hasMark(parts: readonly PartExtras[] = []): boolean {
  return parts.some(({ metadata }) => metadata?.is_user_input === true);
}

/** ADK marks the person's own parts, but not an answer to its function call, so the sender's earlier messages count. */
export function isFromAdk({ principal }: Access, sent: SentMessage, task: TaskView): boolean {
  return (
    hasMark(sent.parts.map(({ extras }) => extras)) ||
    task.messages.some(({ sender, extras }) => sender === principal.subject && hasMark(extras?.parts))
  );
}

/** A stream must not fail for want of this setting, so an agent that cannot be read has the default. */
export async function streamReader({ engine }: Services, task: TaskView, isAdk = false): Promise<Reader> {
  const agent = isAdk ? undefined : await engine.agents.find(task.partition, task.agentId).catch(() => undefined);
  return { isAdk, keepsLastChunk: isAdk || agent?.policy.finalChunk === 'whole' };
}

import { type AgentHandler, type Approval, defineHandler, type Json, type Turn, textOf } from '@a2a-gateway/handler';
import type { ModelMessage, ToolApprovalResponse, ToolLoopAgent, ToolSet } from 'ai';

/** What a pause keeps. The SDK takes a step's decisions together, and a person is shown one call at a time. */
interface Place {
  messages: ModelMessage[];
  waiting: Approval[];
  decisions: ToolApprovalResponse[];
}

function placeOf({ state, reply, history, parts }: Turn<unknown>): Place {
  if (state && reply?.kind === 'approval') {
    const { messages, waiting, decisions } = state as unknown as Place;
    const { pauseId: approvalId, approved, reason } = reply;
    const decision = { type: 'tool-approval-response', approvalId, approved, reason } as const;
    return { messages, waiting: waiting.slice(1), decisions: [...decisions, decision] };
  }
  const messages = [...history, { role: 'user', parts }].map(
    ({ role, parts }) => ({ role: role === 'agent' ? 'assistant' : 'user', content: textOf(parts) }) as const,
  );
  return { messages, waiting: [], decisions: [] };
}

/** Serves a Vercel AI SDK agent. It has no `resume`, so a crash fails the turn and no tool runs twice. */
export function aiSdkHandler<Tools extends ToolSet>(
  name: string,
  agentFor: (turn: Turn<unknown>) => ToolLoopAgent<never, Tools>,
): AgentHandler {
  return defineHandler({
    name,
    accepts: ['text/plain'],
    async *askModel(turn) {
      const { messages, waiting, decisions } = placeOf(turn);
      if (waiting.length === 0) {
        if (decisions.length > 0) messages.push({ role: 'tool', content: decisions.splice(0) });
        const result = await agentFor(turn).stream({ messages, abortSignal: turn.signal });
        for await (const part of result.stream) {
          if (part.type === 'error') throw part.error;
          if (part.type === 'text-delta') yield { type: 'text', text: part.text };
          if (part.type !== 'tool-approval-request' || part.isAutomatic) continue;
          const { toolName: tool, input } = part.toolCall;
          const call = { action: `${tool} ${JSON.stringify(input)}`, tool, arguments: input as Json };
          waiting.push({ kind: 'approval', id: part.approvalId, description: 'This tool needs approval.', ...call });
        }
        messages.push(...(await result.responseMessages));
      }
      const [next] = waiting;
      if (!next) return;
      yield { type: 'pause', pause: { ...next, state: JSON.parse(JSON.stringify({ messages, waiting, decisions })) } };
    },
  });
}

import { type ModelMessage, type ModelReply, textOfMessage } from '../model/scripted-model.ts';

/** A LangGraph server, real or fake, whose assistant `agent` behaves as this file says. */
export interface LangGraphServer {
  url: string;
  apiKey: string;
  /** Lets the runs of the prompt `hold` finish. */
  release(): void;
  /** How many model calls for the prompt `endless` are still open. */
  endlessRuns(): number;
  /** Keeps threads and runs, but loses each run's stream log. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

const calls = [
  { name: 'pay', args: { to: 'a' }, description: 'It costs money' },
  { name: 'pay', args: { to: 'b' } },
  { name: 'ask_user', args: {}, description: 'Who signs?' },
];
const rules = Object.entries({ pay: ['approve', 'edit', 'reject'], ask_user: ['respond'] });

/** After these prompts the graph raises these interrupts, in parallel, and then says `Got <reply as JSON>`. */
export const interrupts: Record<string, unknown[]> = {
  ask: [{ question: 'Which colour?', options: ['red', 'blue'] }],
  buy: [{ approval: { description: 'It costs money', action: 'buy 7 bolts' } }],
  parallel: ['First?', 'Second?'],
  'review in Python': [
    {
      action_requests: calls,
      review_configs: rules.map(([action_name, allowed_decisions]) => ({ action_name, allowed_decisions })),
    },
  ],
  'review in JavaScript': [
    {
      actionRequests: calls,
      reviewConfigs: rules.map(([actionName, allowedDecisions]) => ({ actionName, allowedDecisions })),
    },
  ],
  'review one': [{ type: 'tool_approval', tool_call_id: 'call-1', ...calls[0] }],
  'review nothing': [{ action_requests: [{}] }],
};

/** The graph's model. */
export function createGraphModel(): { reply(messages: ModelMessage[]): ModelReply; release(): void } {
  let gate = Promise.withResolvers<void>();
  return {
    reply(messages) {
      const last = messages.at(-1) as ModelMessage;
      if (last.role === 'tool') return { tokens: ['There are ', textOfMessage(last)] };
      const [verb, ...payees] = textOfMessage(last).split(' ');
      if (verb === 'pay') return { toolCalls: payees.map((to) => ({ name: 'pay', arguments: { to } })) };
      switch (textOfMessage(last)) {
        case 'fail':
          return { fail: { status: 400, message: 'scripted failure' } };
        case 'endless':
          return { tokens: ['Working', new Promise(() => {})] };
        case 'hold':
          return { tokens: ['Before ', 'and ', gate.promise, 'after'] };
        case 'tool':
          return { tokens: ['Looking.'], toolCalls: [{ name: 'stock', arguments: {} }] };
        case 'echo':
          return { tokens: [JSON.stringify(messages.map(({ role, content }) => [role, content]))] };
        default:
          return { tokens: ['Hello', ' from', ' the graph.'] };
      }
    },
    release() {
      gate.resolve();
      gate = Promise.withResolvers();
    },
  };
}

import { type AgentHandler, type Part, type Turn, textOf } from '@a2a-gateway/handler';
import { createA2AHandler } from '@a2a-gateway/handler-a2a';
import { z } from 'zod';

const product = z.object({ sku: z.string(), price: z.number() });

/**
 * Prices a request with the catalogue agent, then hands it to the inventory agent. Both calls go through the gateway.
 * The A2A handler makes them, so the inventory's pause becomes this task's, and its answer travels back down.
 */
export function createQuoting(gateway: { agentUrl(id: string): string; token: string }): AgentHandler {
  const remote: AgentHandler = createA2AHandler();
  const to = (agent: string, turn: Turn<unknown>, parts: readonly Part[] = turn.parts): Turn<unknown> => ({
    ...turn,
    parts,
    config: { a2a_remote_url: gateway.agentUrl(agent), a2a_remote_token: gateway.token, a2a_remote_timeout: 60 },
  });

  return {
    name: 'quoting',
    accepts: ['text/plain'],
    config: { schema: z.object({}) },
    async *askModel(turn) {
      let listing = '';
      for await (const event of remote.askModel(to('catalogue', turn))) {
        if (event.type === 'text') listing += event.text;
        if (event.type === 'replace-text') listing = event.text;
      }
      const { sku, price } = product.parse(JSON.parse(listing));
      const quantity = Number(/\d+/.exec(textOf(turn.parts))?.[0] ?? 1);
      const quote: Part = { type: 'text', text: `${quantity} × ${sku} at $${price} is $${quantity * price}.` };
      yield { type: 'artifact', artifact: { id: 'quote', name: 'Quote', parts: [quote] } };
      yield* remote.askModel(to('inventory', turn, [{ type: 'data', data: { sku, quantity } }]));
    },
    answer: async (turn, checkpoint, reply) => remote.answer?.(to('inventory', turn), checkpoint, reply),
    async *resume(turn, checkpoint) {
      yield* remote.resume?.(to('inventory', turn), checkpoint) ?? [];
    },
    cancel: async (turn, checkpoint) => remote.cancel?.(to('inventory', turn), checkpoint),
    close: async () => remote.close?.(),
  };
}

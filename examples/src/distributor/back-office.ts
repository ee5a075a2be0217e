import { type AgentHandler, defineHandler, HandlerError, textOf } from '@a2a-gateway/handler';
import { z } from 'zod';

const products = [
  { sku: 'P-100', name: 'pump', price: 240 },
  { sku: 'V-20', name: 'valve', price: 18 },
];

/** Finds the product that a request names, and answers with it as JSON. */
export const catalogue: AgentHandler = defineHandler({
  name: 'catalogue',
  accepts: ['text/plain'],
  config: { schema: z.object({}) },
  async *askModel({ parts }) {
    const product = products.find(({ name }) => textOf(parts).toLowerCase().includes(name));
    if (!product) throw new HandlerError('The catalogue has no such product.', { code: 'rejected' });
    yield { type: 'text', text: JSON.stringify(product) };
  },
});

const order = z.object({ sku: z.string(), quantity: z.number() });

/** Reserves stock, and asks a person before it buys what is missing. */
export function createInventory(stock: Map<string, number>): AgentHandler {
  return defineHandler({
    name: 'inventory',
    accepts: ['application/json'],
    config: { schema: z.object({}) },
    async *askModel({ parts, history, reply }) {
      const request = reply ? history.findLast(({ role }) => role === 'user')?.parts : parts;
      const { sku, quantity } = order.parse(JSON.parse(textOf(request ?? [])));
      const inStock = stock.get(sku) ?? 0;
      if (quantity > inStock && !reply) {
        const action = `Buy ${quantity - inStock} × ${sku} from the supplier`;
        yield {
          type: 'pause',
          pause: { kind: 'approval', id: 'purchase', description: `Only ${inStock} in stock.`, action },
        };
      } else if (reply?.kind === 'approval' && !reply.approved) {
        yield { type: 'text', text: 'Nothing was bought or reserved.' };
      } else {
        stock.set(sku, Math.max(0, inStock - quantity));
        yield { type: 'text', text: `Reserved ${quantity} × ${sku}.` };
      }
    },
  });
}

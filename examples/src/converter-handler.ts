import { type AgentHandler, defineHandler, HandlerError, textOf } from '@a2a-gateway/handler';
import { z } from 'zod';

const milesPer = { km: 0.621371, m: 0.000621371 };

/** Converts a distance to miles, and asks for the unit when it is missing. */
const converter: AgentHandler<{ converter_decimals: number }, never> = defineHandler({
  name: 'converter',
  accepts: ['text/plain'],
  config: {
    schema: z.object({
      converter_decimals: z.coerce.number().int().min(0).max(6).default(1).describe('Digits after the point.'),
    }),
    env: { converter_decimals: 'CONVERTER_DECIMALS' },
  },
  async *askModel({ parts, history, reply, config }) {
    const question = reply ? history.findLast(({ role }) => role === 'user') : undefined;
    const request = textOf([...(question?.parts ?? []), ...parts]);
    const amount = /\d+(\.\d+)?/.exec(request)?.[0];
    const unit = /(?<![a-z])k?m\b/.exec(request)?.[0] as keyof typeof milesPer | undefined;
    if (!amount) throw new HandlerError('Send a distance, such as "42 km".', { code: 'rejected' });
    if (!unit) {
      yield {
        type: 'pause',
        pause: { kind: 'question', id: 'unit', parts: [{ type: 'text', text: `${amount} km or m?` }] },
      };
      return;
    }
    yield { type: 'text', text: `${amount} ${unit} is ` };
    yield { type: 'text', text: `${(Number(amount) * milesPer[unit]).toFixed(config.converter_decimals)} miles.` };
  },
});

// The default export is what GATEWAY_HANDLERS loads.
export default converter;

import { expect, test } from 'vitest';
import { createLogger } from '../src/index.ts';

test('a logged error leaves behind what a client library hung on it', () => {
  const lines: string[] = [];
  const cause = Object.assign(new Error('Refused\nparams: hidden'), { code: 'E1', body: 'hidden' });
  const err = Object.assign(new TypeError('Failed', { cause }), { config: { headers: { authorization: 'hidden' } } });
  createLogger({ destination: { write: (line) => lines.push(line) } }).error({ err }, 'oops');
  expect(JSON.parse(lines.join()).err).toMatchObject({
    ...{ type: 'TypeError', message: 'Failed' },
    cause: { message: 'Refused', code: 'E1' },
  });
  expect(lines.join()).not.toContain('hidden');
});

import { HandlerError, textOf } from '@a2a-gateway/handler';
import { expect, test } from 'vitest';

test('textOf joins text and data, and leaves files out', () => {
  const file = { type: 'file', mediaType: 'image/png', base64: 'AA==' };
  expect(textOf([{ type: 'text', text: 'Order' }, file, { type: 'data', data: { n: 2 } }])).toBe('Order\n{"n":2}');
  expect(textOf([file])).toBe('');
});

test('a HandlerError keeps its code, delay and cause', () => {
  const cause = new Error('429');
  expect(new HandlerError('No')).toMatchObject({ name: 'HandlerError', message: 'No', code: 'failed' });
  expect(new HandlerError('Full', { code: 'busy', retryAfterMs: 5, cause })).toMatchObject({
    code: 'busy',
    retryAfterMs: 5,
    cause,
  });
});

test('HandlerError.is knows the errors of a second copy of the package, and no others', async () => {
  const copy = await import('../src/handler-error.ts?copy');
  expect(new copy.HandlerError('No')).not.toBeInstanceOf(HandlerError);
  expect(HandlerError.is(new copy.HandlerError('No'))).toBe(true);
  for (const other of [Object.assign(new Error('No'), { name: 'HandlerError' }), 'No', null]) {
    expect(HandlerError.is(other)).toBe(false);
  }
});

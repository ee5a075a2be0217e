import { type Part, textOf } from '@a2a-gateway/handler';
import { expect, test } from 'vitest';
import { startOfText } from '../../src/log/start-of-text.ts';

test('the start of a message is that of its whole text, at every length', () => {
  const parts: Part[] = [
    { type: 'data', data: 'a 🚀 "b"' },
    { type: 'file', mediaType: 'image/png', base64: '' },
    { type: 'text', text: '' },
    { type: 'data', data: { 'k\n': [1, null, [], {}, 'é🚀'], 2: { deep: true } } },
    { type: 'text', text: 'end' },
  ];
  const whole = textOf(parts);
  for (let length = 0; length <= whole.length + 1; length++)
    expect(startOfText(parts, length)).toBe(whole.slice(0, length));
});

test('it reads no more of a large value than it shows', () => {
  let reads = 0;
  const data = new Proxy(Array(95_000).fill(0), {
    get(list, key) {
      reads++;
      return Reflect.get(list, key);
    },
  });
  expect(startOfText([{ type: 'data', data }], 500)).toHaveLength(500);
  expect(reads).toBeLessThan(1000);
});

import { textOf, withTextFiles } from '@a2a-gateway/handler';
import { expect, test } from 'vitest';

const textOfFile = (part) => textOf(withTextFiles([part]));
const file = (bytes, mediaType = 'text/csv') => ({
  type: 'file',
  mediaType,
  filename: 'a.csv',
  base64: Buffer.from(bytes).toString('base64'),
});

test.each([
  ['UTF-8', file('é,€')],
  ['UTF-8 with a mark', file('\uFEFFé,€')],
  ['UTF-16 with a mark', file(Buffer.from('\uFEFFé,€', 'utf16le'))],
  ['Windows-1252', file([0xe9, 0x2c, 0x80])],
  ['a named charset', file([0xe9, 0x2c, 0xa4], 'Text/CSV; charset="ISO-8859-15"')],
])('reads %s', (_name, part) => {
  expect(textOfFile(part)).toBe('[File "a.csv" (text/csv)]\né,€\n[End of file "a.csv"]');
});

test('a name stays on one line, and other types are left alone', () => {
  expect(textOfFile({ ...file('{}', 'application/json'), filename: 'a\nb' })?.split('\n')).toHaveLength(3);
  expect(withTextFiles([file('x', 'image/png')])).toEqual([file('x', 'image/png')]);
});

test.each([
  [{ type: 'file', mediaType: 'text/plain', url: 'https://example.com/a.txt' }, 'Send its bytes'],
  [file([0x50, 0x4b, 0, 1]), 'Save it as UTF-8'],
  [file([0xe9], 'text/csv; charset=utf-8'), 'Save it as UTF-8'],
  [file('x', 'text/csv; charset=unheard-of'), 'Save it as UTF-8'],
])('rejects %j', (part, advice) => {
  expect(() => textOfFile(part)).toThrow(
    expect.objectContaining({ code: 'rejected', message: expect.stringContaining(advice) }),
  );
});

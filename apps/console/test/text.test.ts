import { expect, test } from 'vitest';
import { cleanToken } from '../src/api/account.ts';
import { applyEdits, settingsOf } from '../src/pages/agents/settings.ts';
import { splitExactly } from '../src/ui/split-exactly.ts';

test.each([
  ['\u202E', 'U+202E'],
  ['\u2066\u2069', 'U+2066 U+2069'],
  ['\u061C', 'U+061C'],
  ['\u200B', 'U+200B'],
  ['\u00A0', 'U+00A0'],
  ['\r', 'U+000D'],
  ['\u001B', 'U+001B'],
  ['\u2028', 'U+2028'],
  ['\u3164', 'U+3164'],
  ['\u2800', 'U+2800'],
  ['\uFE0F', 'U+FE0F'],
  ['\u{E0041}', 'U+E0041'],
  ['\uD800', 'U+D800'],
])('an action shows hidden character %$ by its code', (character, shown) => {
  expect(splitExactly(`a${character}b`).map(({ text }) => text)).toEqual(['a', shown, 'b']);
});

test('visible text and plain whitespace stay as they are', () => {
  const text = ' größe  日本語\n\t<b>🙂 ';
  expect(splitExactly(text)).toEqual([{ kind: 'plain', text }]);
});

test('right-to-left words are set apart one by one, so that arguments keep their order', () => {
  const words = splitExactly('cp אב גד').filter(({ kind }) => kind === 'right-to-left');
  expect(words.map(({ text }) => text)).toEqual(['אב', 'גד']);
});

test.each(['a.b-c', '  TOKEN=a.b-c\n', 'export TOKEN="a.b-c"', 'Bearer a.b-c', 'Authorization: Bearer a.\nb-c'])(
  'a token pasted as %j is read',
  (pasted) => expect(cleanToken(pasted)).toBe('a.b-c'),
);

test("a third party's schema gives typed settings", () => {
  const properties = {
    retries: { type: 'integer' },
    level: { enum: [0, 1] },
    verbose: { anyOf: [{ type: 'boolean' }, { type: 'string' }] },
    tags: { type: 'array' },
    note: { type: ['string', 'null'] },
  };
  const settings = settingsOf({ schema: { properties }, secrets: [] });
  const edits = { retries: '3', level: '0', verbose: 'false', tags: '["a"]', note: ' ' };
  expect(applyEdits({ note: 'old', other: 1 }, settings, edits)).toEqual({
    retries: 3,
    level: 0,
    verbose: false,
    tags: ['a'],
    other: 1,
  });
  expect(() => applyEdits({}, settings, { tags: 'a, b' })).toThrow('tags must be JSON');
});

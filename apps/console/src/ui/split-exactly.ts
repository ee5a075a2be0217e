export interface Piece {
  /** A `hidden` piece's text is its code points, such as `U+202E`. */
  kind: 'plain' | 'hidden' | 'right-to-left';
  text: string;
}

/** Whatever draws nothing, passes for a space or changes direction. Only a space, a tab and a line feed are left. */
const hidden = String.raw`[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\uFFFC]--[ \t\n]]`;
const rightToLeftBlocks = String.raw`[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFF\u{10800}-\u{10FFF}\u{1E800}-\u{1EFFF}]`;
/** Such a word is set apart, or it would swap places with the words, digits and signs around it. */
const special = new RegExp(`(${hidden}+)|([${rightToLeftBlocks}--${hidden}]+)`, 'v');

function codePoints(text: string): string {
  return Array.from(text, (one) => `U+${one.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`).join(' ');
}

export function splitExactly(text: string): Piece[] {
  return text.split(special).flatMap((piece, index): Piece[] => {
    if (!piece) return [];
    if (index % 3 === 1) return [{ kind: 'hidden', text: codePoints(piece) }];
    return [{ kind: index % 3 === 0 ? 'plain' : 'right-to-left', text: piece }];
  });
}

export function hasHidden(text: string): boolean {
  return new RegExp(hidden, 'v').test(text);
}

/** Any value that survives `JSON.stringify`. */
export type Json = string | number | boolean | null | Json[] | { [key: string]: Json };

/** Plain text. */
export interface TextPart {
  type: 'text';
  text: string;
}

/** Structured data. Its media type is `application/json`. */
export interface DataPart {
  type: 'data';
  data: Json;
}

/** A file, given either inline or by address. The gateway never fetches `url`. */
export type FilePart = { type: 'file'; mediaType: string; filename?: string } & (
  | { base64: string; url?: undefined }
  | { url: string; base64?: undefined }
);

/** One piece of a message or an artifact. */
export type Part = TextPart | DataPart | FilePart;

/** Joins the text parts, and the data parts as JSON, into one prompt. Files are left out. */
export function textOf(parts: readonly Part[]): string {
  return parts
    .filter((part) => part.type !== 'file')
    .map((part) => (part.type === 'text' ? part.text : JSON.stringify(part.data)))
    .join('\n');
}

import type { FilePart, Part } from '@a2a-gateway/handler';
import { z } from 'zod';

const base64 = z.base64().min(1);
const imageTypes: Record<string, string> = { png: 'image/png', gif: 'image/gif', webp: 'image/webp' };

function fromDataUrl(url: string): FilePart | undefined {
  const [head, mediaType] = /^data:([\w.+-]+\/[\w.+-]+(?:;[\w-]+=[\w.-]+){0,3});base64,/i.exec(url) ?? [];
  const bytes = base64.safeParse(head && url.slice(head.length)).data;
  return mediaType && bytes ? { type: 'file', mediaType, base64: bytes } : undefined;
}

/** Nothing fetches the address here, so its type is a guess from its name. */
function fromImageAddress(url: string): FilePart | undefined {
  const { protocol, pathname = '' } = URL.parse(url) ?? {};
  if (protocol !== 'https:' && protocol !== 'http:') return undefined;
  const extension = /\.(png|gif|webp)$/i.exec(pathname)?.[1]?.toLowerCase() ?? '';
  return { type: 'file', mediaType: imageTypes[extension] ?? 'image/jpeg', url };
}

function file(read: (url: string) => FilePart | undefined, expected: string): z.ZodType<FilePart> {
  return z.string(`Expected ${expected}`).transform((url, context) => {
    const part = read(url);
    if (!part) context.addIssue(`Expected ${expected}`);
    return part ?? z.NEVER;
  });
}

const image = file((url) => fromDataUrl(url) ?? fromImageAddress(url), 'an http(s) address or a base64 data: URL');

const partSchema = z
  .discriminatedUnion('type', [
    z.object({ type: z.literal('text'), text: z.string() }),
    z.object({ type: z.literal('refusal'), refusal: z.string() }),
    z.object({ type: z.literal('image_url'), image_url: z.object({ url: image }) }),
    z.object({
      type: z.literal('file'),
      file: z.object({ file_data: file(fromDataUrl, 'a base64 data: URL'), filename: z.string().optional() }),
    }),
    z.object({
      type: z.literal('input_audio'),
      input_audio: z.object({ data: base64, format: z.enum(['wav', 'mp3']) }),
    }),
  ])
  .transform((part): Part => {
    switch (part.type) {
      case 'text':
        return part;
      case 'refusal':
        return { type: 'text', text: part.refusal };
      case 'image_url':
        return part.image_url.url;
      case 'file':
        return { ...part.file.file_data, filename: part.file.filename };
      case 'input_audio': {
        const { data, format } = part.input_audio;
        return { type: 'file', mediaType: format === 'wav' ? 'audio/wav' : 'audio/mpeg', base64: data };
      }
    }
  });

/** A message's `content`, as parts. Blank text is left out. */
export const contentSchema = z
  .preprocess(
    (content) => (typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? [])),
    z.array(partSchema, 'Expected a string or a list of parts'),
  )
  .optional()
  .transform((parts = []) => parts.filter((part) => part.type !== 'text' || part.text.trim() !== ''));

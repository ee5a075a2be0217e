import { type FilePart, HandlerError, type Part, type Turn, textOf, withTextFiles } from '@a2a-gateway/handler';
import type { HermesConfig } from './config.ts';
import type { Features } from './features.ts';

/** Hermes cuts chat text here without saying so. */
const maxChatCharacters = 65_536;
/** The gateway's limit on history does not count files. */
const maxHistoryFileBytes = 200_000;

/** With no history a later Hermes ends the run before its subagents do, and their results would never be read. */
const emptyHistory = [
  { role: 'user', content: '(The conversation starts with my next message.)' },
  { role: 'assistant', content: 'Understood.' },
];

/** The body of `POST /v1/runs`. */
export function toRunRequest(turn: Turn<HermesConfig>, { fillsEmptyHistory }: Features): object {
  const content = contentOf(withTextFiles(turn.parts));
  const history = historyOf(turn);
  return {
    input: typeof content === 'string' ? content : [{ role: 'user', content }],
    instructions: turn.systemPrompt,
    conversation_history: history.length === 0 && fillsEmptyHistory ? emptyHistory : history,
    session_id: turn.conversationKey,
    model: turn.config.hermes_model || undefined,
  };
}

/** The body of `POST /v1/chat/completions`. */
export function toChatRequest(turn: Turn<HermesConfig>): object {
  const { systemPrompt = '', conversationKey, config } = turn;
  const parts = withTextFiles(turn.parts);
  if ([textOf(parts), systemPrompt].some(isTooLongForChat)) {
    throw rejection(
      `In chat mode Hermes takes up to ${maxChatCharacters} characters in a message with its files, or in a system prompt. ` +
        'Shorten it, or send it as a task.',
    );
  }
  // Hermes names a chat's session after its system prompt and first message, so two callers who open alike
  // would share one. Its session header is no way out, since that makes it ignore the history we send.
  const system = [systemPrompt, `Conversation id: ${conversationKey}`].filter(Boolean);
  return {
    model: config.hermes_model || undefined,
    stream: true,
    messages: [
      ...system.map((content) => ({ role: 'system', content })),
      ...historyOf(turn),
      { role: 'user', content: contentOf(parts) },
    ],
  };
}

function isTooLongForChat(text: string): boolean {
  return text.length > maxChatCharacters && [...text].length > maxChatCharacters;
}

function contentOf(parts: readonly Part[]): string | object[] {
  const text = textOf(parts);
  const images = filesOf(parts).map((file) => ({ type: 'image_url', image_url: { url: imageUrlOf(file) } }));
  if (images.length > 0) return text ? [{ type: 'text', text }, ...images] : images;
  if (!text.trim()) throw rejection('The message is empty. Send text, data or an image.');
  return text;
}

function imageUrlOf({ mediaType, base64, url }: FilePart): string {
  const [imageType] = /^image\/[\w.+-]+/.exec(mediaType.toLowerCase()) ?? [];
  if (!imageType)
    throw rejection('Hermes takes only images, text files and JSON files. Convert the file to one of these.');
  if (url === undefined) return `data:${imageType};base64,${base64}`;
  // Runs do not check this address, and Hermes' vision tool would take a path to mean a file on its own disk.
  if (/^(https?:\/\/|data:image\/)/i.test(url)) return url;
  throw rejection("An image's address must start with http:// or https://. Otherwise send the image inline.");
}

/** Hermes takes a run's history as text only. The latest text files are in it, and other files are mentioned. */
function historyOf({ history }: Turn<HermesConfig>): object[] {
  let room = maxHistoryFileBytes;
  const describe = (file: FilePart): string => {
    const size = Buffer.byteLength(file.base64 ?? '', 'base64');
    const text = size <= room ? readableTextOf(file) : undefined;
    if (text) room -= size;
    return text ?? `[attached: ${file.filename ?? file.mediaType}]`;
  };
  return history
    .toReversed()
    .map(({ role, parts }) => ({
      role: role === 'agent' ? 'assistant' : 'user',
      content: [textOf(parts), ...filesOf(parts).map(describe)].filter(Boolean).join('\n'),
    }))
    .filter(({ content }) => content !== '')
    .reverse();
}

function readableTextOf(file: FilePart): string | undefined {
  try {
    return textOf(withTextFiles([file])) || undefined;
  } catch {
    // A file that an earlier task was rejected for must not end the conversation.
    return undefined;
  }
}

function filesOf(parts: readonly Part[]): FilePart[] {
  return parts.filter((part) => part.type === 'file');
}

function rejection(message: string): HandlerError {
  return new HandlerError(message, { code: 'rejected' });
}

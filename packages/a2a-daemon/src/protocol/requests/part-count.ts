import { isJsonObject } from '../wire/json.ts';
import { invalidField } from './fields.ts';

/** The engine checks this too, but only once every part is parsed, which for 95,000 takes a fifth of a second. */
export function checkPartCount(params: unknown, limit: number): void {
  const message = isJsonObject(params) ? params.message : undefined;
  const parts = isJsonObject(message) ? (message.parts ?? message.content) : undefined;
  if (Array.isArray(parts) && parts.length > limit) {
    throw invalidField('message.parts', `must have 1 to ${limit} parts, not ${parts.length}`);
  }
}

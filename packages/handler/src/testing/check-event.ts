import type { AgentEvent } from '../agent-event.ts';
import type { Part } from '../part.ts';
import { ContractError } from './contract-error.ts';

/** Returns the value as the gateway reads it back from storage, and throws if that would change it. */
export function throughJson<T>(value: T, path: string): T {
  checkJson(value, path, []);
  return JSON.parse(JSON.stringify(value));
}

function checkJson(value: unknown, path: string, parents: readonly unknown[]): void {
  if (value === null || typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)) return;
  const plain = typeof value === 'object' && [Object.prototype, null].includes(Object.getPrototypeOf(value));
  if (!(plain || Array.isArray(value)) || parents.includes(value)) {
    throw new ContractError(`${path} does not survive JSON. Use plain objects, arrays, strings and finite numbers.`);
  }
  for (const [key, item] of Object.entries(value as object)) {
    // An undefined property reads back the same; an undefined array item becomes null.
    if (item !== undefined || !plain) checkJson(item, `${path}.${key}`, [...parents, value]);
  }
}

/** Throws unless the event has the shape that its type declares, which plain JavaScript cannot promise. */
export function checkEvent(event: AgentEvent<unknown>): void {
  const expected = missingShape(event);
  if (expected) throw new ContractError(`The event ${JSON.stringify(event)} needs ${expected}.`);
}

function missingShape(event: AgentEvent<unknown>): string | false {
  switch (event?.type) {
    case 'checkpoint':
      if (event.checkpoint === undefined) return 'a checkpoint';
      return typeof (event.durable ?? false) !== 'boolean' && 'true or false as durable';
    case 'text':
    case 'replace-text':
      return typeof event.text !== 'string' && 'a string as its text';
    case 'artifact':
      return !(isName(event.artifact?.id) && areParts(event.artifact.parts)) && 'an id and at least one valid part';
    case 'progress':
      return !['tool', 'reasoning', 'note'].includes(event.progress?.kind) && 'the kind tool, reasoning or note';
    case 'usage':
      return ![event.usage?.inputTokens, event.usage?.outputTokens].every(isCount) && 'two whole token counts';
    case 'pause':
      if (!isName(event.pause?.id)) return 'a pause id';
      if (event.pause.kind === 'question') return !areParts(event.pause.parts) && 'at least one valid part';
      if (event.pause.kind !== 'approval') return 'the kind approval or question';
      if (!isName(event.pause.action) || typeof event.pause.description !== 'string') {
        return 'an action and a description to show the approver';
      }
      if (event.pause.tool !== undefined && !isName(event.pause.tool)) return "a tool's name as its tool";
      if (event.pause.arguments !== undefined && event.pause.tool === undefined)
        return 'the tool that takes its arguments';
      return !isCount(event.pause.expiresAt ?? 0) && 'epoch milliseconds as expiresAt';
    case 'pause-lapsed':
      return !isName(event.pauseId) && 'a pauseId';
    default:
      return 'a known type, such as { type: "text", text }';
  }
}

function isName(value: unknown): boolean {
  return typeof value === 'string' && value !== '';
}

function isCount(value: number): boolean {
  return Number.isInteger(value) && value >= 0;
}

function areParts(parts: Part[]): boolean {
  return Array.isArray(parts) && parts.length > 0 && parts.every(isPart);
}

function isPart(part: Part): boolean {
  if (part?.type === 'text') return typeof part.text === 'string';
  if (part?.type === 'data') return part.data !== undefined;
  return part?.type === 'file' && isName(part.mediaType) && (part.url === undefined) !== (part.base64 === undefined);
}

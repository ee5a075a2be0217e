import type { Json } from '@a2a-gateway/handler';
import { DaemonError } from './daemon-error.ts';

/** Longer values would not fit the database's indexes. */
const maxNameLength = 256;

function refuse(field: string, rule: string): never {
  throw new DaemonError('invalid-request', `${field} ${rule}.`, { field });
}

function checkCharacters(text: string, field: string): void {
  if (text.includes('\0') || !text.isWellFormed())
    refuse(field, 'holds a NUL character or half of a surrogate pair, which the database cannot store. Remove it');
}

/** For ids, statuses and other short labels. */
export function checkName(text: string | null | undefined, field: string): void {
  checkText(text, field, maxNameLength);
}

export function checkFilter(filter: Readonly<Record<string, string | undefined>>): void {
  for (const value of Object.values(filter)) checkName(value, 'A filter');
}

export function checkText(text: string | null | undefined, field: string, maxLength: number): void {
  if (text === null || text === undefined) return;
  if (text.length > maxLength) refuse(field, `may have ${maxLength} characters, not ${text.length}`);
  checkCharacters(text, field);
}

/** Whether any row could have this id. */
export function isStorableName(text: string): boolean {
  return !text.includes('\0') && text.isWellFormed();
}

/** Returns a plain copy that the database can hold exactly. */
export function storableJson(value: Json, field: string, maxLength: number): Json {
  const text = JSON.stringify(value, (key, item: unknown) => {
    checkCharacters(key, field);
    if (typeof item === 'string') checkCharacters(item, field);
    if (typeof item === 'number' && !Number.isFinite(item)) refuse(field, 'holds a number that is too large');
    return item;
  });
  if (text.length > maxLength) refuse(field, `may have ${maxLength} characters as JSON, not ${text.length}`);
  return JSON.parse(text);
}

export function isJsonObject(value: Json | undefined): value is { [key: string]: Json } {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

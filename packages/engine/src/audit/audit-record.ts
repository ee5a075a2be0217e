import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Json } from '@a2a-gateway/handler';
import { isJsonObject } from '../storable.ts';
import type { AuditRecord } from '../store/audit.ts';

/** What was done, and to what. */
export interface AuditEvent {
  /** Such as `agent.updated`. */
  action: string;
  target: string;
  /** Lets an operator who is limited to this agent see the record. */
  agentId?: string;
  details?: Record<string, Json>;
}

/** One side of a change: the values that are stored, and the same with their secrets masked. */
export interface Fields {
  stored: Json;
  shown: Json;
}

const maxActorLength = 512;
const lastTime = 2 ** 48 - 1;

function timePart(at: number): string {
  const hex = Math.min(Math.max(at, 0), lastTime).toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}`;
}

/** Sorts before the id of every record from this time on, and after all earlier ones. */
export function auditIdAt(time: Date): string {
  return `${timePart(time.getTime())}-0000-0000-000000000000`;
}

/** A sign-in provider may give any subject, and none may keep a decision from being stored. */
function storable(actor: string): string {
  return actor.slice(0, maxActorLength).toWellFormed().replaceAll('\0', '\ufffd');
}

/** `place` orders the records of one commit. */
export function auditRecord(actor: string | null, event: AuditEvent, at = Date.now(), place = 0): AuditRecord {
  const { action, target, agentId = null, details = {} } = event;
  const id = `${timePart(at)}-7${(place % 4096).toString(16).padStart(3, '0')}${randomUUID().slice(18)}`;
  return { id, at: new Date(at), actor: actor && storable(actor), action, target, agentId, details };
}

/** Each field by its name, and those of a field that is an object as `metadata.hermes_model`. */
function flatten(fields: Json | undefined): Map<string, Json> {
  const entries = Object.entries(isJsonObject(fields) ? fields : {}).flatMap(([name, value]): [string, Json][] => {
    if (isJsonObject(value)) return Object.entries(value).map(([key, inner]) => [`${name}.${key}`, inner]);
    return value === null ? [] : [[name, value]];
  });
  return new Map(entries);
}

/** The fields that differ. A secret that was replaced is among them, with a mask on both sides. */
export function fieldChanges(before: Fields | undefined, after: Fields | undefined): Json[] {
  const [from, to] = [flatten(before?.stored), flatten(after?.stored)];
  const sides = Object.entries({ before: flatten(before?.shown), after: flatten(after?.shown) });
  return [...new Set([...from.keys(), ...to.keys()])]
    .filter((field) => !isDeepStrictEqual(from.get(field), to.get(field)))
    .sort()
    .map((field) => {
      const shown = sides.flatMap(([side, values]) => (values.has(field) ? [[side, values.get(field)]] : []));
      return { field, ...Object.fromEntries(shown) };
    });
}

/** For fields that hold no secret. */
export function plainFields(fields: Json): Fields {
  return { stored: fields, shown: fields };
}

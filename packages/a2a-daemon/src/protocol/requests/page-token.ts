import type { TaskPosition } from '@a2a-gateway/engine/store';
import { z } from 'zod';
import { invalidField } from './fields.ts';

const position = z.tuple([z.int().min(0).max(Date.UTC(9999, 0)), z.string()]);

/** A position rather than an offset, so that new tasks do not shift later pages. */
export function toPageToken({ updatedAt, id }: TaskPosition): string {
  return Buffer.from(JSON.stringify([updatedAt.getTime(), id])).toString('base64url');
}

export function fromPageToken(token: string): TaskPosition {
  try {
    const [time, id] = position.parse(JSON.parse(Buffer.from(token, 'base64url').toString()));
    return { updatedAt: new Date(time), id };
  } catch {
    throw invalidField('pageToken', 'must be the nextPageToken of an earlier page');
  }
}

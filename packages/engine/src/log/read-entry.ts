import { DaemonError } from '../daemon-error.ts';
import type { LogEntry, TaskEvent } from './task-event.ts';

const known: Record<TaskEvent['type'], true> = {
  accepted: true,
  claimed: true,
  released: true,
  started: true,
  requeued: true,
  began: true,
  text: true,
  'replace-text': true,
  artifact: true,
  progress: true,
  usage: true,
  checkpoint: true,
  paused: true,
  parked: true,
  answered: true,
  'answer-held': true,
  ruled: true,
  voted: true,
  settled: true,
  lapsed: true,
  delivering: true,
  'follow-up': true,
  'next-turn': true,
  finished: true,
  'stop-tried': true,
  'push-set': true,
  'push-deleted': true,
  'push-tried': true,
};

/** The task's log holds an event that this release does not know. Only a newer replica may read or change it. */
export class LaterReleaseError extends DaemonError {
  constructor() {
    super('unavailable', 'A newer release of the gateway wrote this task. Try again, to reach an upgraded replica.');
  }
}

export function readEntry(body: string): LogEntry {
  const entry: LogEntry = JSON.parse(body);
  if (entry.events.some(({ type }) => !Object.hasOwn(known, type))) throw new LaterReleaseError();
  return entry;
}

/** How the stored body of the entry with this id starts. */
export function openingOf(id: string): string {
  return `{"id":"${id}"`;
}

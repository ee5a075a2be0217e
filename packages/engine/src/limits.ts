/** Bounds on what one task or tenant may use. Lengths are in UTF-16 code units. */
export interface TaskLimits {
  partsPerMessage: number;
  /** Of a task, context, message or push configuration id. */
  idLength: number;
  messagesPerTask: number;
  /** Of all that a task has stored. Past it, the task takes no more messages or push configurations. */
  taskLength: number;
  /** Of the reason given with an approval or a denial. */
  reasonLength: number;
  pushConfigsPerTask: number;
  /** Of a turn's text, artifacts and progress together. */
  answerLength: number;
  /** Earlier messages sent to the model. The oldest are left out. */
  historyMessages: number;
  historyLength: number;
  /** Queued or running on one replica. */
  activeTasksPerPartition: number;
  /** Of all that those tasks have stored. It bounds the memory that one partition's work can hold. */
  activeLengthPerPartition: number;
  /** How long a task may stay queued, or working without a pause. */
  taskDeadlineMs: number;
}

export const defaultLimits: TaskLimits = {
  partsPerMessage: 100,
  idLength: 256,
  messagesPerTask: 500,
  taskLength: 50_000_000,
  reasonLength: 10_000,
  pushConfigsPerTask: 10,
  answerLength: 16_000_000,
  historyMessages: 40,
  historyLength: 200_000,
  activeTasksPerPartition: 2_000,
  activeLengthPerPartition: 200_000_000,
  taskDeadlineMs: 6 * 3_600_000,
};

/** Totals stop here, so that a listing costs the same however many rows are stored. */
export const maxCounted = 10_000;

/** Ids go into database keys and logs, which cannot hold every string. */
export function isStorableId(id: string, limits: TaskLimits): boolean {
  return (
    typeof id === 'string' && id.length > 0 && id.length <= limits.idLength && id.isWellFormed() && !/\p{Cc}/u.test(id)
  );
}

/** Bounds on what one task or tenant may use. Lengths are in UTF-16 code units. */
export interface Limits {
  partsPerMessage: number;
  /** Of a task, context, message or push configuration id. */
  idLength: number;
  messagesPerTask: number;
  pushConfigsPerTask: number;
  /** Of a turn's text, artifacts and progress together. */
  answerLength: number;
  /** Earlier messages sent to the model. The oldest are left out. */
  historyMessages: number;
  historyLength: number;
  /** Queued or running on one replica. */
  activeTasksPerPartition: number;
  /** How long a task may stay queued, or working without a pause. */
  taskDeadlineMs: number;
}

export const defaultLimits: Limits = {
  partsPerMessage: 100,
  idLength: 256,
  messagesPerTask: 500,
  pushConfigsPerTask: 10,
  answerLength: 16_000_000,
  historyMessages: 40,
  historyLength: 200_000,
  activeTasksPerPartition: 2_000,
  taskDeadlineMs: 6 * 3_600_000,
};

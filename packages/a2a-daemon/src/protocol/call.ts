import type { Access } from '@a2a-gateway/engine';
import type { Dialect } from './dialects.ts';
import type { Services } from './services.ts';
import type { TaskStream } from './task-stream.ts';

/** One request, on any transport. */
export interface A2aCall {
  services: Services;
  access: Access;
  dialect: Dialect;
  /** Not yet validated. */
  params: unknown;
  /** Not yet validated. */
  traceparent: unknown;
  /** The `X-Delegation` header, which the engine checks. */
  delegation?: string;
  publicUrl(): string;
  /** Holds memory for a result before it is written, or throws. Only a call that changed nothing is `refusable`. */
  reserveReply?(result: object, options: { refusable: boolean }): Promise<void> | undefined;
  /** Calls the listener once the caller no longer waits, or at once if it has left. */
  onLeave(listener: () => void): void;
}

/** Gives a stream, or the result as JSON in the call's dialect. */
export type Operation = (call: A2aCall) => Promise<TaskStream | object | null>;

import type { Json, Part } from './part.ts';

/** Asks a person to allow one action. */
export interface Approval {
  kind: 'approval';
  /** The handler's own name for this pause; it comes back as `Reply.pauseId`. Callers see a short id instead. */
  id: string;
  /** Why the action needs approval. */
  description: string;
  /** Exactly what will happen if it is approved, such as a shell command. */
  action: string;
  /** The tool to be called, where the action is a tool call. */
  tool?: string;
  /** That call's arguments. `action` must show them too, as it is what the person reads. */
  arguments?: Json;
  /** Epoch milliseconds. After this the gateway replies with a denial. */
  expiresAt?: number;
  /** Comes back as `turn.state` when the reply starts a new turn. It is stored, and no caller sees it. */
  state?: Json;
}

/** Asks the caller for more input. Any message answers it. */
export interface Question {
  kind: 'question';
  /** The handler's own name for this pause; it comes back as `Reply.pauseId`. */
  id: string;
  parts: Part[];
  /** Comes back as `turn.state` when the reply starts a new turn. It is stored, and no caller sees it. */
  state?: Json;
}

/** Puts the task in `input-required`. A task has at most one open pause: a new one lapses the last. */
export type Pause = Approval | Question;

/**
 * The reply to a pause. `by` is the verified subject who gave it. `lapsed` marks the denial of an approval that nobody
 * answered in time.
 */
export type Reply =
  | { kind: 'approval'; pauseId: string; approved: boolean; reason?: string; lapsed?: boolean; by?: string }
  | { kind: 'question'; pauseId: string; parts: Part[]; by?: string };

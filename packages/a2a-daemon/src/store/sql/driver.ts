export interface Statement {
  /** Plans it anew for its values. A list's cached plan suits a common value, and scans the partition for a rare one. */
  replan?: boolean;
  sql: string;
  params: unknown[];
}

export type Rows = unknown[][];

/** All that differs between PostgreSQL and PGlite. JSON and timestamps cross it as text. */
export interface Driver {
  /** Default: 1. */
  connections?: number;
  /** Runs the statements as one transaction. */
  batch(statements: readonly Statement[]): Promise<Rows[]>;
  /** Runs a script of several statements, without parameters or a time limit, as one transaction. */
  script(sql: string): Promise<void>;
  close(): Promise<void>;
}

/** The type ids of json, jsonb, timestamp and timestamptz, which the schema converts itself. */
export const textTypeIds = [114, 3802, 1114, 1184];
